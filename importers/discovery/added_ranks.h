#pragma once

#include "io/run_source.h"

namespace npuscope {

/// Returns `run` with the ranks at or below `path` that it lacks. Throws `InputError` if there are none, or if
/// several captures there claim one rank.
RunSource withRanksAt(RunSource run, const Path& path, Progress& progress);

} // namespace npuscope
