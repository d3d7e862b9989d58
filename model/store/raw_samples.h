#pragma once

#include "store/attachments.h"
#include "store/line_series.h"
#include "store/thinned.h"

#include <cmath>

namespace npuscope {

struct RawStep {
    /// Nanoseconds if `hasUnit`, else the number as printed. Samples a second for a throughput.
    double value = 0;
    std::uint32_t line = 0;
    /// Tells apart the redrawings of a progress bar, which share a line.
    std::uint32_t piece = 0;
    /// The step and the epoch as printed. They are negative if they were not printed.
    std::int32_t step = -1;
    std::int32_t epoch = -1;
    Nanos dataWait = -1;
    std::uint64_t index = 0;
    bool hasUnit = true;
    bool notable = false;
};

struct RawLoss {
    double value = 0;
    std::uint32_t line = 0;
    std::uint32_t piece = 0;
    std::uint64_t index = 0;
    /// The place in `RawSamples::series` of the step sample on the same line.
    std::optional<std::uint8_t> dialect;
    bool notable = false;
};

struct LossTally {
    std::uint64_t count = 0;
    /// `finite`, `first` and `last` cover only the finite losses.
    std::uint64_t finite = 0;
    std::optional<double> first;
    std::optional<double> last;

    void add(double loss)
    {
        ++count;
        if (!std::isfinite(loss))
            return;
        ++finite;
        first = first.value_or(loss);
        last = loss;
    }
};

/// The samples of one dialect.
struct RawSeries {
    Thinned<RawStep> steps;
    /// The losses on the lines of `steps`.
    LossTally losses;
    /// How many samples were zero, or no time that a step can take.
    std::uint64_t skipped = 0;
    /// The K of `iter K`, if every sample has the same.
    std::optional<std::int64_t> commonIter;
    /// Whether these samples come from a progress bar that may not be training's.
    bool isInDoubt = false;
    bool runningMeans = false;
    bool includesValidation = false;
};

struct RawSamples {
    /// The samples of each dialect that is read line by line, under its name.
    std::vector<std::pair<std::string, RawSeries>> series;
    Thinned<RawLoss> losses;
    LossTally allLosses;
    /// Lines that a user's pattern may have been meant for.
    std::vector<std::string> candidates;
    PrintedSeries printed;
};

} // namespace npuscope
