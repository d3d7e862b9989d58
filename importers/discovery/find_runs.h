#pragma once

#include "discovery/importer.h"
#include "run/run.h"

namespace npuscope {

struct RunSource {
    std::string name;
    /// Opening this path finds this run.
    Path path;
    std::vector<CaptureSource> captures;
};

/// The runs at or below `path`, or the one it is part of. Throws `InputError` if there is none.
std::vector<RunSource> findRuns(const Path& path, Progress& progress);

/// Reads every capture. One that fails becomes a problem of the run; if all do, this throws `InputError`.
Run readRun(const RunSource& source, Progress& progress);

} // namespace npuscope
