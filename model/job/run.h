#pragma once

#include "job/rank_summary.h"
#include "logs/log_figures.h"
#include "store/attachments.h"
#include "store/capture.h"
#include "store/saved_view.h"

namespace npuscope {

/// Names an open run for as long as it is open, whatever is attached to it or read of it.
enum class RunId : std::uint32_t { None = 0 };

struct CaptureSummary : CaptureFacts {
    /// The number by which `RankKey::capture` refers to this capture.
    std::size_t index = 0;
    /// A capture with no device keeps the host calls with the most self time, and the self time of all.
    std::vector<StepCost> hostCalls{};
    Nanos hostTime = 0;
};

std::shared_ptr<const CaptureSummary> summariseCapture(const Capture& capture, std::size_t index);

/// One execution of a job, as far as it has been read. It is small: the ops stay with the workspace.
struct Run : RunExtras {
    RunId id = RunId::None;
    std::string name;
    std::string path;
    /// There is always a capture: a run of attachments alone has one empty capture, of format `log`,
    /// `snapshot`, `monitor` or `side-files`.
    std::vector<std::shared_ptr<const CaptureSummary>> captures;
    /// The captures' devices, sorted by rank and then id.
    std::vector<RankPtr> ranks;
    /// For each capture that is still to be read, its rank if that shows without reading it.
    std::vector<std::optional<int>> unreadRanks;
    /// How many of `captures` are digests of ranks that are still on their server.
    std::size_t digestedCaptures = 0;
    /// The main log; null if there is none.
    std::shared_ptr<const TrainingLog> log;
    /// The figures of `log` under `options`. They are empty without a log.
    std::shared_ptr<const LogFigures> logFigures = std::make_shared<const LogFigures>();
    double secondsToOpen = 0;

    const std::string& format() const { return captures.front()->format; }
    /// Whether the run's tables are read and its trace is still to come.
    bool isPreview() const { return options.reading.isPreview; }
    bool synthetic() const;
    bool complete() const;
    std::vector<Problem> problems() const;
    std::vector<Message> notes() const;

    /// The ranks of the whole job, where a capture says; else as many as its links show at least.
    std::optional<int> worldSize() const;
    bool statesWorldSize() const;
    /// The ranks of the job that are not open: those below the world size or, without one, below the highest of
    /// several.
    std::vector<int> missingRanks() const;
    /// The ranks of the job as far as is known; at least those that were found.
    std::int64_t knownRankCount() const
    {
        return std::ssize(ranks) + std::ssize(unreadRanks) + std::ssize(missingRanks());
    }
    /// Whether the run has that rank, read or not.
    bool hasRank(int rank) const;
    /// Maps a rank's index in `earlier`, an older snapshot of this run, to its index now. It gives zero if the
    /// rank is not read.
    std::size_t indexOfSameRank(const Run& earlier, std::size_t index) const;

    /// The index of that device among the ranks that are read, or else zero.
    std::size_t indexOfRank(std::optional<int> rank, std::optional<int> device) const;

    /// Call this after adding to `ranks`.
    void sortRanks();
    /// Sets `log` and `logFigures`. Call it after the attachments or the options change.
    void analyseLogs();
};

using RunPtr = std::shared_ptr<const Run>;

/// Whether `kept` is of this run, and not of an earlier one that was recorded to the same place.
bool isSameRecording(const KeptRun& kept, const Run& run);

/// The lowest rank that both runs have, read or not. A comparison starts with it.
std::optional<int> lowestCommonRank(const Run& first, const Run& second);

} // namespace npuscope
