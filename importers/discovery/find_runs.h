#pragma once

#include "io/importer.h"
#include "io/mount.h"
#include "job/run.h"

namespace npuscope {

struct RunSource {
    std::string name;
    /// Opening this path finds this run.
    Path path;
    std::vector<CaptureSource> captures;
    /// Logs, monitors and side files found with it.
    std::vector<Path> attachments;
    /// Files or folders that the user attaches, as by `attachFiles`.
    std::vector<Path> chosen;
    /// Why a profile that lies with the logs is not read.
    Message unreadProfile;
    /// The archives that it lies in.
    std::vector<MountPtr> mounts;
    /// A job with more input than this is large.
    std::uint64_t largeJobBytes = std::uint64_t{256} << 20;
};

/// What becomes of the ranks after the first, in a large job. Those of a small one are always read whole.
enum class OtherRanks : std::uint8_t { Whole, Outlined, Unread };

/// The runs at or below `path`, or the one it is part of. Throws `InputError` if there is none.
/// With a step pattern in `options`, any text file that `path` names is a log.
std::vector<RunSource> findRuns(const Path& path, Progress& progress, const RunOptions& options = {});

/// One capture, with steps from `options.stepRange`, its marks or its repeating ops. Throws `InputError`, and
/// `PatternError` if it has no such range.
NewCapture readCapture(const CaptureSource& source, Progress& progress, const RunOptions& options);

/// Reads every capture. One that fails becomes a problem of the run; if all do, this throws `InputError`.
/// Then reads the attachments, and throws `PatternError` if the step pattern is of no use.
Run readRun(const RunSource& source, Progress& progress, const RunOptions& options = {},
            OtherRanks others = OtherRanks::Whole);

/// Reads the ranks that `readRun` left unread, one at a time, and keeps their outlines.
void outlineUnreadRanks(Run& run, const RunSource& source, Progress& progress);
/// `capture` or, if that is an outline, what it stands for. Throws `InputError`.
CapturePtr wholeCapture(const CapturePtr& capture, const RunSource& source, Progress& progress,
                        const RunOptions& options);

} // namespace npuscope
