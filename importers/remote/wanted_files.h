#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace npuscope {

struct ListedFile {
    /// Its parts are joined by "/".
    std::string path;
    std::uint64_t bytes = 0;
};

/// Leaves out the files of a folder that no importer reads, going by their names alone. A file that may be of
/// use stays.
std::vector<ListedFile> wantedFiles(std::vector<ListedFile> files);

/// Returns the folder of the capture that `path` is a part of, going by the names alone, or else `path`.
std::string captureAround(const std::string& path, bool isFolder);

/// The absolute `path` without its last part. The root stays as it is.
std::string parentOnServer(const std::string& path);

} // namespace npuscope
