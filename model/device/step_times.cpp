#include "device/step_times.h"

#include "base/statistics.h"

namespace npuscope {
namespace {

/// Leading steps above 1.5 times the median; at most three, or a tenth of them.
std::size_t warmupCount(std::span<const Step> steps, std::span<const std::size_t> counted)
{
    std::vector<Nanos> durations;
    for (const std::size_t index : counted)
        durations.push_back(steps[index].duration);
    const Nanos median = medianOf(durations);
    const std::size_t limit = std::min(std::max<std::size_t>(3, counted.size() / 10), counted.size() - 1);
    std::size_t count = 0;
    while (count < limit && steps[counted[count]].duration > median + median / 2)
        ++count;
    return count;
}

template <class Test>
std::optional<std::size_t> firstStep(std::span<const Step> steps, Test test)
{
    const auto found = std::ranges::find_if(steps, test);
    return found == steps.end() ? std::nullopt : std::optional<std::size_t>(found - steps.begin());
}

} // namespace

StepTimes analyseSteps(std::span<const Step> steps)
{
    StepTimes times;
    if (steps.empty())
        return times;
    times.inferred = steps.front().inferred;
    times.coveredCount = std::ranges::count_if(steps, &Step::covered);
    std::vector<std::size_t> counted;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (steps[index].covered || times.coveredCount == 0)
            counted.push_back(index);
    }
    const auto firstSteady = counted.begin() + warmupCount(steps, counted);
    times.warmup.assign(counted.begin(), firstSteady);
    times.steady.assign(firstSteady, counted.end());

    std::vector<std::size_t> byDuration = times.steady;
    std::ranges::stable_sort(byDuration, {}, [&](std::size_t index) { return steps[index].duration; });
    const std::size_t dropped = byDuration.size() / 4;
    times.middle.assign(byDuration.begin() + dropped, byDuration.end() - dropped);
    Nanos sum = 0;
    for (const std::size_t index : times.middle)
        sum += steps[index].duration;
    times.typical = sum / std::ssize(times.middle);
    times.representative = std::ranges::min(
        times.steady, {}, [&](std::size_t index) { return std::abs(steps[index].duration - *times.typical); });
    return times;
}

std::optional<std::size_t> findStep(std::span<const Step> steps, std::int64_t number)
{
    return firstStep(steps, [&](const Step& step) { return step.number == number; });
}

std::optional<std::size_t> stepAt(std::span<const Step> steps, Nanos time)
{
    return firstStep(steps, [&](const Step& step) { return step.start && step.range().contains(time); });
}

} // namespace npuscope
