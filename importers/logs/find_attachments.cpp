#include "logs/find_attachments.h"

#include "base/strings.h"
#include "io/text_source.h"
#include "logs/side_files.h"
#include "logs/text_reader.h"

#include <limits>

namespace npuscope {
namespace {

bool isWrittenByHand(const Path& path)
{
    constexpr auto extensions = std::to_array<std::string_view>(
        {".py",   ".pyi",    ".ipynb",    ".sh",    ".bash", ".slurm", ".md",   ".rst", ".tex",
         ".html", ".xml",    ".js",       ".json",  ".yaml", ".yml",   ".toml", ".ini", ".cfg",
         ".conf", ".config", ".c",        ".cc",    ".cpp",  ".cu",    ".h",    ".hpp", ".patch",
         ".diff", ".pbtxt",  ".prototxt", ".proto", ".ir",   ".dot",   ".svg"});
    const std::string name = lowered(nameOf(path));
    return name.starts_with("readme") || name.starts_with("changelog") || name.starts_with('.') ||
           std::ranges::find(extensions, lowered(path.extension().string())) != extensions.end();
}

RunSource attachmentRun(const Path& path, const std::string& name, std::span<const FoundAttachment> found)
{
    const AttachmentKind first = std::ranges::min(found, {}, &FoundAttachment::kind).kind;
    const std::string format = first == AttachmentKind::Log       ? "log"
                               : first == AttachmentKind::Monitor ? "monitor"
                                                                  : "side-files";
    RunSource run{.name = decodeText(name), .path = path, .hasLog = first == AttachmentKind::Log};
    run.captures.push_back(
        {.path = path, .family = std::string(attachmentFamily), .read = [format, path](Progress&) {
             auto capture = std::make_shared<Capture>();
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
    const std::uint64_t bytes = openedDirectly ? std::numeric_limits<std::uint64_t>::max()
                                : namedLikeLog ? 4 << 20
                                               : LooseFile::headBytes;
    switch (sniffText(file.path, bytes, progress)) {
    case TextKind::Log: return AttachmentKind::Log;
    case TextKind::Monitor: return AttachmentKind::Monitor;
    case TextKind::Other: break;
    }
    return std::nullopt;
}

std::vector<RunSource> runsOfAttachments(const Path& opened, const std::vector<FoundAttachment>& found)
{
    if (std::ranges::count(found, AttachmentKind::Log, &FoundAttachment::kind) < 2)
        return {attachmentRun(opened, nameOf(opened), found)};
    std::vector<RunSource> runs;
    for (const FoundAttachment& file : found) {
        if (file.kind != AttachmentKind::Side)
            runs.push_back(attachmentRun(file.path, file.path.lexically_relative(opened).string(), {&file, 1}));
    }
    std::ranges::sort(runs, naturalLess, &RunSource::name);
    return runs;
}

} // namespace npuscope
