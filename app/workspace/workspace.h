#pragma once

#include "findings/diagnose.h"
#include "findings/finding.h"
#include "io/run_source.h"
#include "job/rank_summary.h"
#include "logs/attach.h"
#include "logs/log_lines.h"
#include "workspace/capture_cache.h"

namespace npuscope {

class OpenRun;

/// Owns the open runs, for the window and the commands alike. Safe to use from several threads.
///
/// A run is handed out as an immutable `Run`, and each change gives a new one with the same id. A method that
/// takes a `Progress` may read files: it throws `InputError` and `Cancelled`, the latter also if the run was
/// closed.
class Workspace {
public:
    /// Ranks are read side by side as far as they fit into about this much memory.
    static constexpr double readingBytes = 1 << 30;

    /// `cacheBytes` bounds the captures that stay in memory, besides one for each run.
    explicit Workspace(std::size_t cacheBytes) : m_cache(cacheBytes) {}

    /// Reads the attachments and the first capture that can be read. Throws `PatternError` too.
    RunPtr open(RunSource source, const RunOptions& options, Progress& progress);
    /// Like `open`, but where the first capture has an op table and a trace of `leastTraceBytes` or more, it
    /// reads only the tables. The run is a preview until `endPreview`.
    RunPtr openWithPreview(RunSource source, std::uint64_t leastTraceBytes, Progress& progress);
    RunPtr endPreview(RunId id, Progress& progress);
    void close(RunId id);
    /// The run as it is now, or null if it is not open.
    RunPtr run(RunId id) const;
    /// What the run was opened from.
    RunSource sourceOf(RunId id) const;

    /// Summarises and checks the unread captures, side by side. One that cannot be read becomes a problem of
    /// the run. What was read before a cancel is kept.
    RunPtr readAllRanks(RunId id, Progress& progress);
    /// Like `readAllRanks`, but of a capture on a server it fetches only the digest. That gives all that spans
    /// ranks. The whole capture takes its place once its ops are asked for.
    RunPtr summariseAllRanks(RunId id, Progress& progress);
    /// The first device with that rank and id, reading no further than it must; null if there is none. A device
    /// with no rank counts as rank 0.
    RankPtr findRank(RunId id, std::optional<int> rank, std::optional<int> device, Progress& progress);

    /// Adds the logs, monitors or side files that `found` consists of.
    RunPtr attach(RunId id, const RunSource& found, Progress& progress);
    /// A new step pattern reads the logs again. A new `ReadChoice` reads the first capture again, and leaves
    /// the others unread. After a `PatternError` the run is as it was.
    RunPtr setOptions(RunId id, const RunOptions& options, Progress& progress);

    /// The logs of the run whose files have changed or gone since they were read.
    std::vector<Path> changedLogs(const Run& run) const;
    /// Reads the changed logs again. A file that is gone or is no longer a log stays as it was, and is a
    /// problem of the run until it is back.
    RunPtr followLogs(RunId id, Progress& progress);

    RunPtr rename(RunId id, const std::string& name);

    // `capture`, `figures` and `view` give what is in the cache, or else read it again.
    CapturePtr capture(const Run& run, const CaptureSummary& summary, Progress& progress);
    FiguresPtr figures(const Run& run, const RankSummary& rank, Progress& progress);
    /// `index` is that of a rank. A run with none has one view: of its log's steps, else of its first capture.
    ViewPtr view(const Run& run, std::size_t index, Progress& progress);
    /// Reads the capture anew, with only the devices that are among `run.ranks`.
    CapturePtr narrowedCapture(const Run& run, const CaptureSummary& summary, Progress& progress);
    /// Null if `view` would have to read it. Unlike that, it may give a view whose lanes are not built yet.
    ViewPtr viewIfReady(const Run& run, std::size_t index);

    /// `ranks` are some of the run's.
    Diagnosis diagnose(const Run& run, std::span<const RankPtr> ranks, Progress& progress);
    /// The first line of a message of the run's main log, with two lines on each side.
    LogLines linesAround(const Run& run, const LogMessage& message) const;
    /// Whether `path` is a file of an open run, which no export may replace.
    bool isInput(const Path& path) const;
    bool isInputOf(RunId id, const Path& path) const;

    std::size_t cachedBytes() const { return m_cache.bytes(); }
    /// For a process that is about to end. Temporary files and connections are still cleaned up.
    void leaveCapturesToSystem() { m_cache.abandon(); }

private:
    using Use = CaptureCache::Use;

    /// Returns null if the run is not open.
    std::shared_ptr<OpenRun> find(RunId id) const;
    std::shared_ptr<OpenRun> require(RunId id) const;
    WholePtr load(OpenRun& open, const Run& run, std::size_t capture, Use use, Progress& progress);

    /// Returns null if the capture cannot be read, which is then a problem of the run.
    WholePtr summarise(OpenRun& open, const Run& run, std::size_t capture, Use use, Progress& progress);

    RunPtr readRanks(RunId id, bool takesDigests, Progress& progress);

    CaptureCache m_cache;
    mutable std::mutex m_mutex;
    std::map<RunId, std::shared_ptr<OpenRun>> m_runs;
    std::atomic<std::uint32_t> m_lastId = 0;
};

} // namespace npuscope
