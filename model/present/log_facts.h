#pragma once

#include "base/message.h"
#include "job/run.h"
#include "logs/log_series.h"
#include "store/attachments.h"

namespace npuscope {

/// A line of a summary.
struct Fact {
    Fact(std::string_view labelId, Message said) : label(labelId), value(std::move(said)) {}

    Message label;
    Message value;
};

/// Where the step time was read, its parts, the launches, and what a serving engine reported. The run has a
/// log.
std::vector<Fact> describeLogSeries(const Run& run);
Message titleOf(Ending ending);
/// Says why a log has no step time, and what the user can do.
Message describeMissingSteps(const LogFigures& figures);

/// The largest finite value; zero if there is none.
double peakOfSeries(SeriesRef series);

/// The samples a second of a log.
struct Throughput {
    /// The batch size that the user gave, else the global one that the log prints and never changes.
    std::optional<std::int64_t> batchSize;
    /// With a batch size there is a rate for each step. Without one, these are the rates that the log prints.
    std::vector<double> rates;
    std::optional<double> typical;
    std::optional<double> target;
};

/// The run has a log.
Throughput throughputOf(const Run& run);

Message describeLogSteps(const LogFigures& figures);
/// The step time and throughput, against the target if there is one.
Message describePace(Nanos step, const RunOptions& options);

} // namespace npuscope
