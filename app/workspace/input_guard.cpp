#include "workspace/input_guard.h"

#include "ascend/known_files.h"
#include "base/strings.h"
#include "discovery/unread_formats.h"
#include "io/archive.h"
#include "io/database.h"
#include "io/folder.h"
#include "io/text_source.h"
#include "logs/find_attachments.h"
#include "platform/system.h"
#include "registry.h"
#include "saved/own_files.h"

namespace npuscope {

namespace {

std::string rawHeadOf(const Path& file)
{
    std::string head;
    openFile(file, nullptr)->append(head, LooseFile::headBytes);
    return head;
}

/// Profilers write none of the forms that only npuscope has, and start their CSV, JSON and databases otherwise.
bool isSurelyExport(const Path& file)
{
    constexpr std::string_view ownExtensions[] = {".xlsx", ".md", ".html", ".png", ".pdf", ".npuscope"};
    const std::string extension = lowered(file.extension().string());
    if (std::ranges::find(ownExtensions, extension) != std::end(ownExtensions) || sizeOf(file) == 0)
        return true;
    const std::string head = rawHeadOf(file);
    if (looksLikeDatabase(head))
        return contains(head, "CREATE TABLE run(name TEXT");
    // Nsight's tables have such titles too, but only npuscope starts them with a byte-order mark.
    const std::string_view firstLine = std::string_view(head).substr(0, head.find('\n'));
    if (firstLine.starts_with("\xef\xbb\xbf") &&
        (contains(firstLine, " (ns)") || contains(firstLine, "（ns）")))
        return true;
    return head.starts_with("{\n  \"schema\": ") || head.starts_with("<!doctype html>") ||
           isConvertedTrace(file);
}

/// A summary or a diagnosis quotes a log, and so can pass for one. It is in paragraphs of indented lines.
bool isLaidOutAsSummary(std::string_view head)
{
    const std::vector<std::string_view> lines = split(head, '\n');
    const auto isIndented = [](std::string_view line) { return line.empty() || line.starts_with("  "); };
    return contains(head, "\n\n") && !contains(head, "\n  File \"") &&
           std::ranges::count_if(lines, isIndented) * 2 > std::ssize(lines);
}

/// Text and the CSV of a query have no sure mark.
bool mayBeExport(const Path& file)
{
    const std::string extension = lowered(file.extension().string());
    // MindSpore's text files have a device's number in their names.
    if (extension == ".txt")
        return nameOf(file).find_first_of("0123456789") == std::string::npos;
    return extension == ".csv" && !isNamedAsExport(file) && rawHeadOf(file).starts_with("\xef\xbb\xbf");
}

/// A file that was opened alone may still lie in a capture's folder.
bool liesInFolderOf(const CaptureSource& capture, const Path& file)
{
    Path folder = capture.path;
    while (isPartOfCapture(folder.parent_path(), true))
        folder = folder.parent_path();
    return liesIn(file, isPartOfCapture(folder, true) ? folder.parent_path() : folder);
}

bool liesInAnyCapture(const Path& file)
{
    // The deepest files of a profiler are such as CAPTURE/PROF_1/device_0/data/FILE.
    constexpr int deepestInCapture = 4;
    Path above = file;
    for (int level = 0; level < deepestInCapture && above.has_relative_path(); ++level) {
        above = above.parent_path();
        if (claimFolder(listFolder(above)))
            return true;
    }
    return false;
}

bool isClaimedAlone(const LooseFile& file)
{
    std::vector<LooseFile> alone{file};
    std::vector<CaptureSource> claimed;
    claimFiles(alone, false, claimed);
    return !claimed.empty();
}

} // namespace

bool isFileOf(const RunSource& run, const Path& file)
{
    std::error_code error;
    const Path real = realPath(file, error);
    if (error || !std::filesystem::is_regular_file(real, error))
        return false;
    const auto isRead = [&](const CaptureSource& capture) {
        return isAmong(capture.files, real) || isAmong(capture.spareFiles, real);
    };
    const auto isBeside = [&](const CaptureSource& capture) {
        return !capture.files.empty() && liesInFolderOf(capture, real);
    };
    const auto isLost = [&](const Problem& rank) { return liesIn(real, rank.file); };
    return isAmong(run.mounts.archives(), real) || std::ranges::any_of(run.captures, isRead) ||
           std::ranges::any_of(run.lost, isLost) ||
           (std::ranges::any_of(run.captures, isBeside) && !isSurelyExport(real) && !mayBeExport(real));
}

bool isRecording(const Path& path)
{
    if (isSurelyExport(path))
        return false;
    LooseFile file{path, textHead(path, LooseFile::headBytes)};
    file.binary = !isText(file.head);
    if (isNamedAsExport(path) || isClaimedAlone(file) || unreadFormat(file) || isArchive(path, file.head))
        return true;
    if (Progress progress; !isLaidOutAsSummary(file.head) && attachmentKindOf(file, false, progress))
        return path.extension() != ".csv" || !mayBeExport(path);
    return !mayBeExport(path) && liesInAnyCapture(path);
}

bool isAmong(std::span<const Path> files, const Path& file)
{
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored) && std::ranges::any_of(files, [&](const Path& each) {
               return std::filesystem::equivalent(file, each, ignored);
           });
}

} // namespace npuscope
