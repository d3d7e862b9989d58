#include "base/statistics.h"
#include "device/thresholds.h"
#include "findings/rules.h"

#include <queue>

namespace npuscope {
namespace {

/// For each length, the least sum of distances from that many leading values to one value: their median.
std::vector<Nanos> spreadOfPrefixes(std::span<const Nanos> values)
{
    std::priority_queue<Nanos> lower;
    std::priority_queue<Nanos, std::vector<Nanos>, std::greater<>> upper;
    Nanos upperLessLower = 0;
    std::vector<Nanos> spreads{0};
    for (const Nanos value : values) {
        lower.push(value);
        upperLessLower += 2 * lower.top() - value;
        upper.push(lower.top());
        lower.pop();
        if (upper.size() > lower.size()) {
            upperLessLower -= 2 * upper.top();
            lower.push(upper.top());
            upper.pop();
        }
        spreads.push_back(upperLessLower + (lower.size() > upper.size() ? lower.top() : 0));
    }
    return spreads;
}

Nanos medianOfCopy(std::span<const Nanos> values)
{
    std::vector<Nanos> copy(values.begin(), values.end());
    return medianOf(copy);
}

std::vector<Nanos> steadyDurations(const StepSeries& series)
{
    std::vector<Nanos> durations;
    std::ranges::transform(series.times.steady, std::back_inserter(durations),
                           [&](std::size_t step) { return series.steps[step].duration; });
    return durations;
}

std::optional<Finding> shiftIn(const StepSeries& series, const Case& of)
{
    const auto least = static_cast<std::size_t>(threshold("step-time-shift.side_samples"));
    const std::vector<Nanos> values = steadyDurations(series);
    const std::vector<Nanos> before = spreadOfPrefixes(values);
    const std::vector<Nanos> after = spreadOfPrefixes(std::vector(values.rbegin(), values.rend()));
    const auto spreadAt = [&](std::size_t at) { return before[at] + after[values.size() - at]; };
    std::size_t split = least;
    for (std::size_t at = least; at + least <= values.size(); ++at)
        split = spreadAt(at) < spreadAt(split) ? at : split;

    const std::span<const Nanos> early = std::span(values).first(split);
    const std::span<const Nanos> late = std::span(values).subspan(split);
    const Nanos from = medianOfCopy(early);
    const Nanos to = medianOfCopy(late);
    const auto keepsTo = [](std::span<const Nanos> side, Nanos own, Nanos other) {
        const auto nearer = std::ranges::count_if(
            side, [&](Nanos value) { return std::abs(value - own) < std::abs(value - other); });
        return shareOf(nearer, std::ssize(side)) >= threshold("step-time-shift.purity");
    };
    const bool isLateWarmup = to < from && split * 10 <= values.size();
    if (shareOf(std::max(from, to), std::min(from, to)) < threshold("step-time-shift.ratio") ||
        !keepsTo(early, from, to) || !keepsTo(late, to, from) || isLateWarmup)
        return std::nullopt;

    const auto numberAt = [&](std::size_t index) { return series.steps[series.times.steady[index]].number; };
    const std::string ofEpochs =
        &series.steps == &of.logFigures.steps && of.logFigures.countsEpochs ? "-epoch" : "";
    Finding finding{.title = Message((to > from ? "shift.rose" : "shift.fell") + ofEpochs,
                                     asShare(shareOf(std::abs(to - from), from), 0), numberAt(split),
                                     asDuration(from), asDuration(to)),
                    .cost = to > from ? std::optional(to - from) : std::nullopt,
                    .topic = Topic::Steps};
    if (const std::optional<Nanos> target = of.run.options.target) {
        const auto verdict = [&](Nanos level) {
            return Message(level <= *target ? "shift.met" : "shift.missed");
        };
        finding.evidence.emplace_back("shift.target" + ofEpochs, numberAt(0), numberAt(split - 1),
                                      verdict(from), numberAt(split), verdict(to));
    }
    addRowSizeSuspect(finding, of);
    return finding;
}

} // namespace

Outcome warmupSteps(const Case& of)
{
    constexpr std::size_t mostNamed = 3;
    const std::optional<StepSeries> series = of.steps();
    if (!series || series->times.warmup.empty())
        return Outcome::nothing(series && series->steps.size() > 1);
    const Nanos median = medianOfCopy(steadyDurations(*series));
    Nanos total = 0;
    std::vector<Message> times;
    for (const std::size_t step : series->times.warmup) {
        total += series->steps[step].duration;
        times.push_back(asDuration(series->steps[step].duration));
    }
    const std::int64_t count = std::ssize(times);
    return Finding{
        .title = countedMessage("warmup.title", count,
                                times.size() <= mostNamed ? listOf(times)
                                                          : Message("warmup.in-all", asDuration(total))),
        .evidence = {Message("warmup.excess", asDuration(total - count * median), asDuration(median))},
        .topic = Topic::Steps};
}

Outcome stepTimeShift(const Case& of)
{
    bool checked = false;
    for (const std::optional<StepSeries>& series :
         {of.steps(), of.window && of.window->figures().steps.typical ? of.logSteps() : std::nullopt}) {
        if (!series || static_cast<double>(series->times.steady.size()) < threshold("step-time-shift.samples"))
            continue;
        checked = true;
        if (std::optional<Finding> found = shiftIn(*series, of))
            return *found;
    }
    return Outcome::nothing(checked);
}

Outcome belowTarget(const Case& of)
{
    const RunOptions& options = of.run.options;
    const std::optional<StepSeries> series = of.steps();
    if (!series || !options.target || *series->times.typical <= *options.target)
        return Outcome::nothing(series && options.target);
    const Nanos step = *series->times.typical;
    const auto exactly = [](Nanos time) {
        return joined(" ", {asDecimal(static_cast<double>(time) / 1e6, 3), asText("ms")});
    };
    Finding finding{.title = Message("target.title", exactly(step), exactly(*options.target),
                                     asShare(shareOf(step - *options.target, *options.target), 0)),
                    .cost = step - *options.target,
                    .topic = Topic::Steps};
    const auto rate = [&](Nanos time) { return asDecimal(samplesPerSecond(*options.batchSize, time), 1); };
    if (options.batchSize)
        finding.evidence.emplace_back("target.throughput", rate(step), rate(*options.target),
                                      asCount(*options.batchSize));
    if (&series->steps == &of.logFigures.steps) {
        for (const Message& assumption : of.logFigures.assumptions)
            finding.evidence.push_back(assumption);
    }
    addRowSizeSuspect(finding, of);
    return finding;
}

} // namespace npuscope
