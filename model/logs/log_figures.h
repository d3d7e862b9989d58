#pragma once

#include "logs/launches.h"
#include "steps/step_times.h"
#include "store/attachments.h"

namespace npuscope {

struct LogSample {
    /// Lines are numbered from 1.
    std::uint64_t line = 0;
    /// Time spent waiting for data, where the line says.
    std::optional<Nanos> dataWait;
};

struct LossSample {
    std::uint64_t line = 0;
    /// The value may be NaN or infinite.
    double value = 0;
};

/// A time that may be a step's, though nothing confirms it.
struct UnconfirmedTime {
    /// The value for `RunOptions::dialect` that chooses it.
    std::string key;
    std::uint64_t line = 0;
    Nanos median = 0;
};

/// A log's samples under the user's options.
struct LogFigures {
    /// The dialect that counts; empty if there are no samples of steps or epochs.
    std::string dialect;
    /// All dialects that have samples, in order of precedence.
    std::vector<std::string> dialects;
    /// A step for each sample, with no start and not covered. Its `number` is the printed step or epoch, or
    /// else counts from 1.
    std::vector<Step> steps;
    /// The sample that each of `steps` comes from.
    std::vector<LogSample> samples;
    /// `typical` is the median of the steady samples.
    StepTimes times;
    /// The median time of an epoch, for a log that times no steps.
    std::optional<Nanos> epoch;
    /// These are listed only where neither steps nor epochs have a time.
    std::vector<UnconfirmedTime> unconfirmed;
    std::vector<LossSample> losses;
    /// The next two count all that were read. For a very long log, `steps` and `losses` hold only a selection.
    std::size_t sampleCount = 0;
    LossTally lossTally;
    /// Whether `Step::number` is the epoch.
    bool countsEpochs = false;
    /// Printed samples a second, for a log that has nothing else and no batch size was given.
    std::vector<double> printedThroughput;

    std::vector<TimedLaunch> launches;
    /// The place of the launch that the samples are of. There is none if they are of all launches.
    std::optional<std::size_t> launch;

    /// The steps per line that were used, whether given, inferred or assumed.
    std::int64_t stepsPerLine = 1;
    /// Whether steps per line and the time unit have any effect on this dialect.
    bool takesAssumptions = false;
    /// Each assumption and caveat, as a sentence: unit, steps per line, running means, a clock that disagrees.
    std::vector<Message> assumptions;
    /// The number that gave the time, if it is among the log's printed series. It points into the log.
    SeriesRef source;
    /// The line of the first sample.
    std::uint64_t sourceLine = 0;
    Framework framework = Framework::Unknown;

    std::uint64_t brokenLosses() const { return lossTally.count - lossTally.finite; }
};

LogFigures analyseLog(const TrainingLog& log, const RunOptions& options);

inline double samplesPerSecond(std::int64_t batchSize, Nanos step)
{
    return static_cast<double>(batchSize) * 1e9 / static_cast<double>(std::max<Nanos>(step, 1));
}

/// The log that has most step samples and, of equals, the one that failed first; null if there is none.
std::shared_ptr<const TrainingLog> mainLog(const Attachments& attachments, const RunOptions& options);

} // namespace npuscope
