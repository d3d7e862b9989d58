#pragma once

#include "io/run_source.h"

namespace npuscope {

/// Whether writing `file` would destroy a part of the run: a file that is read, or any other that the profiler
/// left in a capture's folder. An earlier export may be replaced, even there.
bool isFileOf(const RunSource& run, const Path& file);

/// Under any of its names.
bool isAmong(std::span<const Path> files, const Path& file);

} // namespace npuscope
