#include "device/step_times.h"

#include "base/statistics.h"

namespace npuscope {
namespace {

std::size_t warmupCount(std::span<const Step> steps, std::span<const std::size_t> counted)
{
    std::vector<Nanos> durations;
    for (const std::size_t index : counted)
        durations.push_back(steps[index].duration);
    return countWarmup(counted.size(), medianOf(durations),
                       [&](std::size_t index) { return steps[counted[index]].duration; });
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

std::size_t countWarmup(std::size_t count, Nanos median, const std::function<Nanos(std::size_t)>& durationOf)
{
    const std::size_t limit = std::min(std::max<std::size_t>(3, count / 10), count - 1);
    std::size_t warmup = 0;
    while (warmup < limit && durationOf(warmup) > median + median / 2)
        ++warmup;
    return warmup;
}

} // namespace npuscope
