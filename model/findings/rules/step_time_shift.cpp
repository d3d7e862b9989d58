#include "base/statistics.h"
#include "findings/rule.h"
#include "ops/thresholds.h"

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

std::optional<Finding> shiftIn(const StepSeries& series, const Evidence& evidence)
{
    const auto least = static_cast<std::size_t>(threshold("step-time-shift.side_samples"));
    const std::vector<Nanos> values = steadyDurations(series);
    const std::vector<Nanos> before = spreadOfPrefixes(values);
    const std::vector<Nanos> after = spreadOfPrefixes(std::vector(values.rbegin(), values.rend()));
    const auto spreadAt = [&](std::size_t at) { return before[at] + after[values.size() - at]; };
    std::size_t split = least;
    for (std::size_t at = least; at + least <= values.size(); ++at) {
        if (spreadAt(at) < spreadAt(split))
            split = at;
    }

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
        &series.steps == &evidence.logFigures.steps && evidence.logFigures.countsEpochs ? "-epoch" : "";
    Finding finding{.title = Message((to > from ? "shift.rose" : "shift.fell") + ofEpochs,
                                     asShare(shareOf(std::abs(to - from), from), 0), numberAt(split),
                                     asDuration(from), asDuration(to)),
                    .cost = to > from ? std::optional(to - from) : std::nullopt,
                    .topic = Topic::Steps};
    if (to > from && static_cast<double>(std::max<std::int64_t>(split, numberAt(split) - numberAt(0))) <=
                         threshold("step-time-shift.few_steps"))
        finding.see("early-rise");
    if (const std::optional<Nanos> target = evidence.run.options.target) {
        const auto verdict = [&](Nanos level) {
            return Message(level <= *target ? "shift.met" : "shift.missed");
        };
        finding.evidence.emplace_back("shift.target" + ofEpochs, numberAt(0), numberAt(split - 1),
                                      verdict(from), numberAt(split), verdict(to));
    }
    addRowSizeSuspect(finding, evidence);
    return finding;
}

Outcome stepTimeShift(const Evidence& evidence)
{
    bool checked = false;
    // Without steps in the profile, `steps` gives the log's, so those are not checked twice.
    const bool hasProfiledSteps = evidence.rank && evidence.rank->steps.typical;
    const std::optional<StepSeries> logged = hasProfiledSteps ? evidence.logSteps() : std::nullopt;
    for (const std::optional<StepSeries>& series : {evidence.steps(), logged}) {
        // A serving engine's steps grow with their requests and contexts.
        if (!series || series->times.kind != StepKind::Plain ||
            static_cast<double>(series->times.steady.size()) < threshold("step-time-shift.samples"))
            continue;
        checked = true;
        if (std::optional<Finding> found = shiftIn(*series, evidence))
            return *found;
    }
    return Outcome::fineIf(checked);
}

} // namespace

extern const Rule stepTimeShiftRule{.id = "step-time-shift", .checkRun = stepTimeShift, .needsCauses = false};

} // namespace npuscope
