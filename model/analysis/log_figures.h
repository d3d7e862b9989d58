#pragma once

#include "analysis/step_times.h"
#include "run/attachments.h"

namespace npuscope {

struct LogSample {
    /// From 1.
    std::uint64_t line = 0;
    /// Time spent waiting for data, where the line says.
    std::optional<Nanos> dataWait;
};

struct LossSample {
    std::uint64_t line = 0;
    /// The index of the step sample on its line or, else, of the last one before it; zero if there is none.
    std::size_t step = 0;
    /// May be NaN or infinite.
    double value = 0;
};

/// A log's samples under the user's options.
struct LogFigures {
    /// The dialect that counts; empty if there are no step samples.
    std::string dialect;
    /// All that have samples, in rank order.
    std::vector<std::string> dialects;
    /// One for each sample, with no start and not covered. `number` is the printed step or epoch, else counts
    /// from 1.
    std::vector<Step> steps;
    /// One for each of `steps`.
    std::vector<LogSample> samples;
    /// `typical` is the median of the steady samples.
    StepTimes times;
    std::vector<LossSample> losses;
    /// Printed samples a second, for a log that has nothing else and no batch size was given.
    std::vector<double> printedThroughput;

    /// What was used, whether given, inferred or assumed.
    std::int64_t stepsPerLine = 1;
    /// Whether steps per line and the time unit have any effect on this dialect.
    bool takesAssumptions = false;
    /// Each assumption and caveat, as a sentence: unit, steps per line, running means, a clock that disagrees.
    std::vector<Message> assumptions;
};

LogFigures analyseLog(const TrainingLog& log, const RunOptions& options);

/// The log of a run that has most step samples, else its first; null if it has none.
std::shared_ptr<const TrainingLog> mainLog(const Run& run);

} // namespace npuscope
