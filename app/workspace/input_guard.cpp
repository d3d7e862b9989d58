#include "workspace/input_guard.h"
#include "base/strings.h"
#include "io/folder.h"
#include "platform/system.h"
#include "registry.h"

namespace npuscope {

namespace {

/// Profilers write none of the forms that only npuscope has, and start their CSV and JSON otherwise.
bool isEarlierExport(const Path& file)
{
    constexpr std::string_view ownExtensions[] = {".xlsx", ".md",       ".html",  ".png",
                                                  ".pdf",  ".npuscope", ".sqlite"};
    const std::string extension = lowered(file.extension().string());
    if (std::ranges::find(ownExtensions, extension) != std::end(ownExtensions) || sizeOf({&file, 1}) == 0)
        return true;
    // MindSpore's text files have a device's number in their names.
    if (extension == ".txt")
        return nameOf(file).find_first_of("0123456789") == std::string::npos;
    std::string head;
    openFile(file, nullptr)->append(head, 512);
    const std::string_view firstLine = std::string_view(head).substr(0, head.find('\n'));
    return head.starts_with("{\n  \"schema\": ") ||
           head.starts_with(R"({"displayTimeUnit":"ns","synthetic":)") || contains(firstLine, " (ns)") ||
           contains(firstLine, "（ns）");
}

/// A file that was opened alone may still lie in a capture's folder.
bool liesInFolderOf(const CaptureSource& capture, const Path& file)
{
    Path folder = capture.path;
    while (isPartOfCapture(folder.parent_path(), true))
        folder = folder.parent_path();
    return liesIn(file, isPartOfCapture(folder, true) ? folder.parent_path() : folder);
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
           (std::ranges::any_of(run.captures, isBeside) && !isEarlierExport(real));
}

bool isAmong(std::span<const Path> files, const Path& file)
{
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored) && std::ranges::any_of(files, [&](const Path& each) {
               return std::filesystem::equivalent(file, each, ignored);
           });
}

} // namespace npuscope
