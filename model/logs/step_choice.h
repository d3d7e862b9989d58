#pragma once

#include "logs/log_series.h"
#include "store/raw_samples.h"

namespace npuscope {

/// The samples that give a log's step time, and how their numbers become times.
struct ChosenSeries {
    /// As in `LogFigures::dialect`.
    std::string key;
    /// Nothing for samples that come from the printed series.
    std::optional<LogDialect> dialect;
    /// Null if the log has no step time.
    std::shared_ptr<const RawSeries> series;
    /// The number that they come from, if it is among the printed series.
    SeriesRef source;
    /// Whether only the user knows the unit and the steps that a line covers.
    bool isOpen = false;
    Nanos unit = 1'000'000'000;
    std::int64_t stepsPerLine = 1;
    bool stepsInferred = false;
    std::int64_t batchSize = 1;
    /// How it was checked, and what is in doubt.
    std::vector<Message> remarks;

    Nanos durationOf(const RawStep& step) const;
};

/// The dialect that ranks first, unless the clock or a better name overrules it; or what the user chose.
ChosenSeries chooseSeries(const TrainingLog& log, const RunOptions& options);

/// The dialects that have samples, in rank order.
std::vector<std::string> dialectsOf(const TrainingLog& log, const RunOptions& options);

} // namespace npuscope
