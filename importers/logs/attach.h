#pragma once

#include "io/run_source.h"
#include "logs/log_lines.h"

namespace npuscope {

/// Adds a log, monitor, memory snapshot or side file, or all in a folder, read with the step pattern. A path
/// that is attached already is replaced. A log brings the side files near it, unless the user attached others.
/// Throws `InputError` if it is none of these, `PatternError` and `Cancelled`.
Attachments attachFiles(Attachments held, const Path& fileOrFolder, const Mounts& mounts,
                        const std::string& stepPattern, Progress& progress);

/// Adds what `source` has besides its captures, and the side files near it.
Attachments attachSource(Attachments held, const RunSource& source, const std::string& stepPattern,
                         Progress& progress);

bool holdsOnlyAttachments(const RunSource& source);

/// Returns the number and cleaned text of the line at `offset`, whose number is `line`, and of up to `context`
/// lines on each side. A redrawn progress bar gives its last state. Throws `InputError`.
LogLines linesAround(const Path& log, std::uint64_t offset, std::uint64_t line, int context);

} // namespace npuscope
