#pragma once

#include "discovery/find_runs.h"

namespace npuscope {

using ByteSink = std::function<void(std::string_view)>;

/// Writes the whole run as a `.npuscope` file. Ranks that are outlines are read again from `source`, one at
/// a time.
void writeSavedRun(const Run& run, const RunSource& source, Progress& progress, const ByteSink& sink);

} // namespace npuscope
