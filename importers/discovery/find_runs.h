#pragma once

#include "io/run_source.h"

#include <iosfwd>

namespace npuscope {

/// The runs at or below `path`, or the one it is part of. Throws `InputError` if there is none.
/// With a step pattern in `options`, any text file that `path` names is a log. Archives in `unpacked` are not
/// unpacked again.
std::vector<RunSource> findRuns(const Path& path, Progress& progress, const RunOptions& options = {},
                                const Mounts& unpacked = {});

/// Reads one capture, with steps from `options.reading`, its marks or its repeating ops. Throws `InputError`,
/// and `PatternError` if the capture lacks the range that the options name as its step.
NewCapture readCapture(const RunSource& run, std::size_t index, const RunOptions& options, Progress& progress);

/// The run's logs, monitors and side files, with what a saved run brings. Options that are `given` override
/// saved ones. Throws `InputError` and `PatternError`.
RunExtras readExtras(const RunSource& run, const RunOptions& given, Progress& progress);

/// The runs in a file or an archive that was pasted or piped in. It is kept in a temporary file, which shows as
/// `name`. Throws `InputError`.
std::vector<RunSource> findRunsInStream(const std::string& name, std::istream& stream, Progress& progress,
                                        const RunOptions& options = {});

} // namespace npuscope
