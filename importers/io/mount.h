#pragma once

#include "io/temporary_folder.h"
#include "store/problem.h"

#include <memory>

namespace npuscope {

/// While it lives, an archive reads as a folder: `run.zip/JOB/data` is a path like any other, in messages too.
struct Mount {
    explicit Mount(const Path& file) : archive(file), unpacked(file) {}

    Path archive;
    TemporaryFolder unpacked;
    /// Entries that are damaged or were left out.
    std::vector<Problem> problems;
};

using MountPtr = std::shared_ptr<const Mount>;

/// Of two mounts of one archive, the later counts.
void publish(const MountPtr& mount);

/// Where a path that leads into a mounted archive really is; any other path as it is. The archive's own path
/// stays the file's, unless it ends in a separator.
Path onDisk(const Path& path);

} // namespace npuscope
