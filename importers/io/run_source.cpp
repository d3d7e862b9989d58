#include "io/run_source.h"

#include <algorithm>

namespace npuscope {

bool isFileOf(const RunSource& run, const Path& file)
{
    const auto isInCapture = [&](const CaptureSource& capture) {
        return isAmong(capture.files, file) || isAmong(capture.spareFiles, file);
    };
    return isAmong(run.mounts.archives(), file) || std::ranges::any_of(run.captures, isInCapture);
}

bool isAmong(std::span<const Path> files, const Path& file)
{
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored) && std::ranges::any_of(files, [&](const Path& each) {
               return std::filesystem::equivalent(file, each, ignored);
           });
}

} // namespace npuscope
