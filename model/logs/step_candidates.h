#pragma once

#include "logs/log_names.h"
#include "logs/log_series.h"
#include "store/raw_samples.h"

namespace npuscope {

/// The key of a candidate that is of no dialect.
inline constexpr std::string_view seriesKey = "series";

/// Samples that may be a log's step times, and how their numbers become times.
struct StepCandidate {
    /// The name of its dialect, or `seriesKey`, or what the user chose it by.
    std::string key;
    Trust trust = Trust::None;
    /// There is at least one sample.
    std::shared_ptr<const RawSeries> series;
    /// The place of `series` among those that were read line by line, if it is one of them.
    std::optional<std::uint8_t> place;
    /// The printed number that the samples come from, if it is among the printed series.
    SeriesRef source;
    /// Whether only the user knows the unit and the steps that a line covers.
    bool isOpen = false;
    /// Whether each sample is the time of a whole epoch.
    bool timesEpochs = false;
    bool isClock = false;
    Nanos unit = 1'000'000'000;
    std::int64_t stepsPerLine = 1;
    /// Samples are rates if this is set.
    std::optional<std::int64_t> batchSize;
    /// How the candidate was checked, and what it assumes.
    std::vector<Message> remarks;

    Nanos durationOf(const RawStep& step) const;
    /// Returns the median of some thousand samples from line `first` to just before line `end`.
    std::optional<Nanos> roughMedian(std::uint64_t first = 0, std::uint64_t end = UINT64_MAX) const;
};

/// Lists what the user chose, then the trusted times of steps, then those of epochs, then the rest.
std::vector<StepCandidate> rankCandidates(const TrainingLog& log, const RunOptions& options);

} // namespace npuscope
