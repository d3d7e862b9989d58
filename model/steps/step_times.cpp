#include "steps/step_times.h"

#include "base/statistics.h"
#include <map>

namespace npuscope {
namespace {

/// How many of the `counted` steps are warm-up: the leading ones above 1.5 times the median. They are at most
/// three, or a tenth of all, and never all.
std::size_t warmupCount(std::span<const Step> steps, std::span<const std::size_t> counted)
{
    std::vector<Nanos> durations;
    for (const std::size_t index : counted)
        durations.push_back(steps[index].duration);
    const Nanos median = medianOf(durations);
    // A serving engine's step that may have had more to do than the others is no warm-up.
    const std::optional<std::int64_t> usualTokens = medianCount(steps, counted, &Step::tokens);
    const auto isWarmup = [&](const Step& step) {
        const bool mayBeWarmup = step.kind == StepKind::Plain || (step.tokens && step.tokens <= usualTokens);
        return mayBeWarmup && step.duration > median + median / 2;
    };
    const std::size_t limit = std::min(std::max<std::size_t>(3, counted.size() / 10), counted.size() - 1);
    std::size_t warmup = 0;
    while (warmup < limit && isWarmup(steps[counted[warmup]]))
        ++warmup;
    return warmup;
}

StepKind kindToAnalyse(std::span<const Step> steps, StepKind wanted)
{
    if (std::ranges::find(steps, wanted, &Step::kind) != steps.end())
        return wanted;
    std::map<StepKind, std::tuple<std::size_t, std::size_t, double>> weights;
    for (const Step& step : steps) {
        auto& [covered, count, time] = weights[step.kind];
        if (step.covered)
            ++covered;
        ++count;
        time += static_cast<double>(step.duration);
    }
    return largestEntry(weights).first;
}

/// The mean, rounded down. It avoids the sum, which may be too large to hold.
Nanos meanDuration(std::span<const Step> steps, std::span<const std::size_t> chosen)
{
    Nanos mean = 0;
    Nanos remainders = 0;
    for (const std::size_t index : chosen) {
        mean += steps[index].duration / std::ssize(chosen);
        remainders += steps[index].duration % std::ssize(chosen);
    }
    return mean + remainders / std::ssize(chosen);
}

} // namespace

StepTimes analyseSteps(std::span<const Step> steps, StepKind wanted)
{
    StepTimes times;
    if (steps.empty())
        return times;
    times.inferred = steps.front().inferred;
    times.kind = kindToAnalyse(steps, wanted);
    times.count = std::ranges::count(steps, times.kind, &Step::kind);
    times.coveredCount =
        std::ranges::count_if(steps, [&](const Step& step) { return step.covered && step.kind == times.kind; });
    std::vector<std::size_t> counted;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (steps[index].kind == times.kind && (steps[index].covered || times.coveredCount == 0))
            counted.push_back(index);
    }
    const auto firstSteady = counted.begin() + warmupCount(steps, counted);
    times.warmup.assign(counted.begin(), firstSteady);
    times.steady.assign(firstSteady, counted.end());

    std::vector<std::size_t> byDuration = times.steady;
    std::ranges::stable_sort(byDuration, {}, [&](std::size_t index) { return steps[index].duration; });
    const std::size_t dropped = byDuration.size() / 4;
    times.middle.assign(byDuration.begin() + dropped, byDuration.end() - dropped);
    times.typical = meanDuration(steps, times.middle);
    times.representative = std::ranges::min(
        times.steady, {}, [&](std::size_t index) { return std::abs(steps[index].duration - *times.typical); });
    return times;
}

std::optional<TokenRate> tokenRateOf(std::span<const Step> steps, const StepTimes& times)
{
    double tokens = 0;
    double time = 0;
    for (const std::size_t index : times.middle) {
        const Step& step = steps[index];
        if (!step.covered || !step.tokens || (step.kind == StepKind::Decode && step.tokens != step.requests))
            return std::nullopt;
        tokens += static_cast<double>(*step.tokens);
        time += static_cast<double>(step.duration);
    }
    if (tokens <= 0 || time <= 0)
        return std::nullopt;
    return TokenRate{tokens * 1e9 / time, times.kind};
}

std::vector<KindFigures> figuresByKind(std::span<const Step> steps)
{
    std::vector<KindFigures> kinds;
    for (const StepKind kind : servingKinds) {
        if (std::ranges::find(steps, kind, &Step::kind) == steps.end())
            continue;
        KindFigures& figures = kinds.emplace_back(KindFigures{analyseSteps(steps, kind)});
        for (const Step& step : steps) {
            if (step.kind == kind)
                figures.time += step.duration;
        }
        figures.requests = medianCount(steps, figures.times.steady, &Step::requests);
        figures.tokens = medianCount(steps, figures.times.steady, &Step::tokens);
        figures.tokenRate = tokenRateOf(steps, figures.times);
    }
    return kinds;
}

std::optional<std::int64_t> medianCount(std::span<const Step> steps, std::span<const std::size_t> chosen,
                                        std::optional<std::int64_t> Step::* count)
{
    std::vector<std::int64_t> counts;
    for (const std::size_t index : chosen) {
        if (const std::optional<std::int64_t> known = steps[index].*count)
            counts.push_back(*known);
    }
    return counts.empty() ? std::nullopt : std::optional(medianOf(counts));
}

std::optional<std::size_t> findStep(std::span<const Step> steps, std::int64_t number)
{
    const auto found = std::ranges::find(steps, number, &Step::number);
    return found == steps.end() ? std::nullopt : std::optional<std::size_t>(found - steps.begin());
}

std::optional<std::size_t> stepAt(std::span<const Step> steps, Nanos time)
{
    // This is a binary search for the last step that has begun. It passes over steps with no start.
    std::optional<std::size_t> found;
    for (std::size_t low = 0, high = steps.size(); low < high;) {
        const std::size_t middle = std::midpoint(low, high);
        std::size_t placed = middle;
        while (placed < high && !steps[placed].start)
            ++placed;
        if (placed < high && steps[placed].start <= time) {
            found = placed;
            low = placed + 1;
        } else {
            high = middle;
        }
    }
    const auto holds = [&](std::size_t step) {
        return steps[step].start && steps[step].range().contains(time);
    };
    while (found > 0U && holds(*found - 1))
        --*found;
    return found && holds(*found) ? found : std::nullopt;
}

std::vector<std::size_t> stepsToOffer(std::span<const Step> steps)
{
    constexpr std::size_t most = 1000;
    std::vector<std::size_t> covered;
    for (std::size_t step = 0; step < steps.size(); ++step) {
        if (steps[step].covered)
            covered.push_back(step);
    }
    if (covered.size() <= most)
        return covered;
    for (std::size_t index = 0; index < most; ++index)
        covered[index] = covered[index * (covered.size() - 1) / (most - 1)];
    covered.resize(most);
    return covered;
}

} // namespace npuscope
