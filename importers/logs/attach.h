#pragma once

#include "discovery/find_runs.h"
#include "logs/pattern_error.h"

namespace npuscope {

/// Adds a log, monitor or side file, or all in a folder, read under `run.options`. A path that is attached
/// already is replaced. A log brings the side files near it, unless the user attached others.
/// Throws `InputError` if it is none of these, `PatternError` and `Cancelled`; `run` is then unchanged.
void attachFiles(Run& run, const Path& fileOrFolder, Progress& progress);

/// Reads what `source` has besides its captures, and the side files near it.
void attachSource(Run& run, const RunSource& source, Progress& progress);

bool holdsOnlyAttachments(const RunSource& source);

/// Number and cleaned text of the line at `offset`, whose number is `line`, and of up to `context` lines on
/// each side. Of a redrawn progress bar it gives the last state. Throws `InputError`.
std::vector<std::pair<std::uint64_t, std::string>> linesAround(const Path& log, std::uint64_t offset,
                                                               std::uint64_t line, int context);

} // namespace npuscope
