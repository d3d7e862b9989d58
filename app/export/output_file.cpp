#include "export/output_file.h"

#include "platform/system.h"

#include <fmt/format.h>

#include <cerrno>
#include <random>

namespace npuscope {
namespace {

namespace fs = std::filesystem;

std::error_code writeDirectly(const Path& path, const char* mode, std::string_view content)
{
    std::FILE* file = std::fopen(path.string().c_str(), mode);
    if (!file)
        return {errno, std::generic_category()};
    const bool written =
        std::fwrite(content.data(), 1, content.size(), file) == content.size() && flushToDisk(file);
    const int cause = errno;
    const bool closed = std::fclose(file) == 0;
    return {!written ? cause : !closed ? errno : 0, std::generic_category()};
}

std::error_code writeAndRename(const Path& path, std::string_view content)
{
    // Replace what a link points to, not the link.
    std::error_code error;
    const Path target = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error)
        return error;
    const Path temporary = target.parent_path() / fmt::format(".npuscope-{:08x}.tmp", std::random_device()());
    error = writeDirectly(temporary, "wbx", content);
    std::error_code ignored;
    if (const fs::file_status old = fs::status(target, ignored); !error && fs::is_regular_file(old))
        fs::permissions(temporary, old.permissions(), ignored);
    if (!error)
        fs::rename(temporary, target, error);
    if (error)
        fs::remove(temporary, ignored);
    return error;
}

} // namespace

void writeFile(const Path& path, std::string_view content)
{
    // A device such as /dev/stdout must be written to, not replaced.
    std::error_code ignored;
    const std::error_code error =
        fs::is_other(path, ignored) ? writeDirectly(path, "wb", content) : writeAndRename(path, content);
    if (error)
        throw OutputError(word("error.unwritable", path.string(), error.message()));
}

void refuseIfInput(const Path& path, const RunSource& run)
{
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored))
        return;
    const auto isSame = [&](const Path& file) { return fs::equivalent(path, file, ignored); };
    if (std::ranges::any_of(run.mounts, isSame, &Mount::archive))
        throw OutputError(word("error.output-is-input", path.string()));
    for (const CaptureSource& capture : run.captures) {
        if (std::ranges::any_of(capture.files, isSame) || std::ranges::any_of(capture.spareFiles, isSame))
            throw OutputError(word("error.output-is-input", path.string()));
    }
}

void refuseIfInput(const Path& path, const Attachments& attachments)
{
    const auto refuse = [&](const std::string& file) {
        if (std::error_code ignored; fs::equivalent(path, file, ignored))
            throw OutputError(word("error.output-is-input", path.string()));
    };
    for (const auto& log : attachments.logs)
        refuse(log->path);
    for (const auto& monitor : attachments.monitors)
        refuse(monitor->path);
    if (attachments.side.switches)
        refuse(attachments.side.switches->path);
    if (attachments.side.fusion)
        refuse(attachments.side.fusion->path);
    refuse(attachments.side.hostNodesPath);
}

} // namespace npuscope
