#include "logs/find_attachments.h"

#include "base/pattern.h"
#include "base/strings.h"
#include "io/text_source.h"
#include "logs/record_files.h"
#include "logs/side_files.h"
#include "logs/text_looks.h"
#include "logs/text_reader.h"
#include "snapshot/snapshot_reader.h"
#include "trace/trace_importer.h"

#include <cassert>
#include <set>

namespace npuscope {
namespace {

/// Whether the logs' paths differ only in numbers, and name a rank or a process.
bool areLogsOfRanks(const Path& opened, std::span<const FoundAttachment> found)
{
    static const Pattern ofRank(R"((?i)(?<![a-z])(?:plog|rank|worker|workerlog|device|node)[-_. ]?\d)");
    std::set<std::string> forms;
    for (const FoundAttachment& file : found) {
        std::string form = file.path.lexically_relative(opened).generic_string();
        // `msrun` and CANN keep logs of their own beside those of the ranks.
        if (file.kind != AttachmentKind::Log || nameOf(file.path) == "scheduler.log")
            continue;
        if (!ofRank.isFoundIn(form))
            return false;
        std::erase_if(form, isDigit);
        forms.insert(contains(form, "plog") || contains(form, "device-") ? "plog" : form);
    }
    return forms.size() == 1;
}

RunSource attachmentRun(const Path& path, const std::string& name, std::span<const FoundAttachment> found)
{
    assert(!found.empty());
    const AttachmentKind first = std::ranges::min(found, {}, &FoundAttachment::kind).kind;
    std::string format = "side-files";
    if (first == AttachmentKind::Log)
        format = "log";
    else if (first == AttachmentKind::Snapshot)
        format = "snapshot";
    else if (first == AttachmentKind::Monitor)
        format = "monitor";
    RunSource run{.name = decodeText(name), .path = path, .hasLog = first == AttachmentKind::Log};
    run.captures.push_back(
        {.path = path, .family = std::string(attachmentFamily), .read = [format, path](const ReadContext&) {
             auto capture = std::make_shared<Draft>();
             capture->format = format;
             capture->path = path.string();
             return capture;
         }});
    run.attachments.resize(found.size());
    std::ranges::transform(found, run.attachments.begin(), &FoundAttachment::path);
    return run;
}

} // namespace

std::optional<AttachmentKind> attachmentKindOf(const LooseFile& file, bool openedDirectly, Progress& progress)
{
    if (looksLikeSnapshot(file, openedDirectly))
        return AttachmentKind::Snapshot;
    const AttachmentKind doubtfulLog = openedDirectly ? AttachmentKind::Log : AttachmentKind::SpareLog;
    const bool hasRecords = recordFormatOf(file.head) ||
                            (trimmed(file.head).starts_with("{\"") && contains(nameOf(file.path), ".json"));
    if (hasRecords && !sideKindOf(file.path, file.head)) {
        // JSON with a few numbers may be anything.
        const bool isLog = !looksLikeTrace(file.head) &&
                           (recordFormatOf(file.head) || isJsonLines(file.head)) &&
                           sniffText(file.path, std::uint64_t{1} << 20, progress) != TextKind::Other;
        return isLog ? std::optional(doubtfulLog) : std::nullopt;
    }
    if (file.head.empty() || !isText(replaced(file.head, std::string_view("\0", 1), "")) ||
        std::ranges::count(file.head, '\0') > std::ssize(file.head) / 4 + 2)
        return std::nullopt;
    if (sideKindOf(file.path, file.head))
        return AttachmentKind::Side;
    if (!openedDirectly && isWrittenByHand(file.path))
        return std::nullopt;
    // Settings and start-up messages can fill megabytes before the first step.
    const std::string name = lowered(nameOf(file.path));
    const bool namedLikeLog =
        contains(name, "log") || contains(name, "out") || name.ends_with(".txt") || !contains(name, ".");
    std::uint64_t bytes = LooseFile::headBytes;
    if (openedDirectly)
        bytes = wholeFile;
    else if (namedLikeLog)
        bytes = 4 << 20;
    switch (sniffText(file.path, bytes, progress)) {
    case TextKind::Log: return AttachmentKind::Log;
    case TextKind::Monitor: return AttachmentKind::Monitor;
    case TextKind::Output:
        if (!isWrittenByHand(file.path) && (openedDirectly || contains(name, "log") || name.ends_with(".out")))
            return doubtfulLog;
        break;
    case TextKind::Other: break;
    }
    return std::nullopt;
}

void settleSpareLogs(std::vector<FoundAttachment>& found, bool hasProfile)
{
    if (hasProfile || std::ranges::count(found, AttachmentKind::Log, &FoundAttachment::kind) > 0)
        std::erase_if(found, [](const FoundAttachment& file) { return file.kind == AttachmentKind::SpareLog; });
    for (FoundAttachment& file : found) {
        if (file.kind == AttachmentKind::SpareLog)
            file.kind = AttachmentKind::Log;
    }
}

std::vector<RunSource> runsOfAttachments(const Path& opened, const std::vector<FoundAttachment>& found)
{
    const auto countOf = [&](AttachmentKind kind) {
        return std::ranges::count(found, kind, &FoundAttachment::kind);
    };
    const bool hasOnlySnapshots = countOf(AttachmentKind::Log) == 0 && countOf(AttachmentKind::Snapshot) > 1;
    if (!hasOnlySnapshots && (countOf(AttachmentKind::Log) < 2 || areLogsOfRanks(opened, found)))
        return {attachmentRun(opened, nameOf(opened), found)};
    std::vector<RunSource> runs;
    for (const FoundAttachment& file : found) {
        if (file.kind != AttachmentKind::Side)
            runs.push_back(
                attachmentRun(file.path, file.path.lexically_relative(opened).generic_string(), {&file, 1}));
    }
    std::ranges::sort(runs, naturalLess, &RunSource::name);
    return runs;
}

} // namespace npuscope
