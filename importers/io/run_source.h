#pragma once

#include "io/importer.h"
#include "io/mount.h"

namespace npuscope {

/// A run that was found but not read yet. Its paths are as the user sees them: see `Mounts`.
struct RunSource {
    std::string name;
    /// Opening this path finds this run.
    Path path;
    /// The captures are in order of rank.
    std::vector<CaptureSource> captures;
    /// Logs, monitors and side files found with it.
    std::vector<Path> attachments;
    /// Whether one of `attachments` is a log.
    bool hasLog = false;
    /// Files or folders that the user attaches, as by `attachFiles`.
    std::vector<Path> chosen;
    /// Why a profile that lies with the logs is not read.
    Message unreadProfile;
    Mounts mounts;
    /// Ranks that are there and gave no capture.
    std::vector<Problem> lost{};
    /// Whether the run is one of several cycles that the profiler recorded in one job.
    bool isCycle = false;
    /// This goes into the `ReadContext`.
    std::uint64_t leavesArgumentsFrom = wholeFile;
    /// Whether the folders around the run are searched for side files, which only findings need.
    bool seeksSideFiles = true;
    /// If a file with a view was opened by its own path, each of its runs has that view.
    std::shared_ptr<const SavedView> view{};

    /// Whether an npuscope on a server reads it.
    bool isReadOnServer() const { return captures.front().digest != nullptr; }
};

} // namespace npuscope
