#pragma once

#include "store/device.h"

#include <functional>

namespace npuscope {

/// Figures of a list of steps. Indices point into that list.
struct StepTimes {
    /// Leading steps set aside as compilation or warm-up.
    std::vector<std::size_t> warmup;
    /// The covered steps (all, if none is covered) that follow the warm-up, in time order.
    std::vector<std::size_t> steady;
    /// The middle half of the steady steps by duration.
    std::vector<std::size_t> middle;
    /// The mean of `middle`, rounded down.
    std::optional<Nanos> typical;
    /// The steady step nearest to the typical one.
    std::optional<std::size_t> representative;
    std::size_t coveredCount = 0;
    bool inferred = false;

    bool isWarmup(std::size_t step) const { return std::ranges::binary_search(warmup, step); }
};

StepTimes analyseSteps(std::span<const Step> steps);

/// The index of the step with that number.
std::optional<std::size_t> findStep(std::span<const Step> steps, std::int64_t number);
/// The index of the step that holds `time`.
std::optional<std::size_t> stepAt(std::span<const Step> steps, Nanos time);

/// How many of `count` steps are warm-up: the leading ones above 1.5 times the median. They are at most three,
/// or a tenth of all, and never all.
std::size_t countWarmup(std::size_t count, Nanos median, const std::function<Nanos(std::size_t)>& durationOf);

} // namespace npuscope
