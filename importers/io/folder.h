#pragma once

#include "io/input_error.h"

#include <vector>

namespace npuscope {

/// What a folder holds, in natural order of name. Pipes, devices and dangling links are left out.
struct Folder {
    Path path;
    std::vector<Path> files;
    std::vector<Path> folders;
    /// Why it could not be listed, if so.
    std::error_code error;
};

/// Empty if `path` is missing or unreadable.
Folder listFolder(const Path& path);

inline std::string nameOf(const Path& path)
{
    return path.filename().string();
}

} // namespace npuscope
