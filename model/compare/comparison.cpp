#include "compare/comparison.h"

#include "base/statistics.h"
#include "compare/time_split.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

constexpr std::size_t fewSteps = 5;

/// Of the steady steps; zero for a window that is no step.
Nanos medianDeviation(const CompareWindow& window)
{
    std::vector<Nanos> values;
    values.reserve(window.times.steady.size());
    for (const std::size_t step : window.times.steady)
        values.push_back(window.figures->device->steps[step].duration);
    if (!window.isStep() || values.empty())
        return 0;
    const Nanos median = medianOf(values);
    for (Nanos& value : values)
        value = std::abs(value - median);
    return medianOf(values);
}

std::vector<Cause> findCauses(const CompareWindow& base, const CompareWindow& other)
{
    if (base.ranges.empty() || other.ranges.empty())
        return {{"unsplit", base.length, other.length}};
    const TimeSplit ours = splitWindow(base);
    const TimeSplit theirs = splitWindow(other);
    std::vector<Cause> causes;
    for (std::size_t cause = 0; cause < TimeSplit::causeCount; ++cause) {
        if (ours.time[cause] != 0 || theirs.time[cause] != 0)
            causes.push_back({std::string(causeKey(cause)), ours.time[cause], theirs.time[cause],
                              ours.onAiCpu[cause], theirs.onAiCpu[cause]});
    }
    std::ranges::stable_sort(causes, std::greater(),
                             [](const Cause& cause) { return std::abs(cause.delta()); });
    return causes;
}

/// Ops can be launched between steps, or have no link to the step that launched them.
double shareOutsideSteps(const DeviceFigures& figures)
{
    Coverage steps;
    for (const Step& step : figures.device->steps) {
        if (step.start)
            steps.add(step.range());
    }
    Nanos inside = 0;
    for (const TimeRange step : steps.pieces())
        inside += figures.activity.busy().within(step);
    return shareOf(figures.activity.busy().total() - inside, figures.activity.busy().total());
}

Verdict verdictOf(const Comparison& comparison)
{
    if (!comparison.reasons.empty())
        return Verdict::Uncertain;
    if (std::abs(comparison.delta()) <= comparison.noise)
        return Verdict::Same;
    return comparison.delta() > 0 ? Verdict::Slower : Verdict::Faster;
}

void addCautions(Comparison& result)
{
    if (result.base.kind == WindowKind::All && result.other.kind == WindowKind::All)
        result.cautions.emplace_back("compare.per-capture");
    const auto narrowed = [](const Trait& trait) {
        return trait.key == "data_types" && trait.state() == Trait::State::Different;
    };
    if (const std::optional<Parts>& parts = result.other.figures->typicalParts;
        parts && (*parts)[Part::AiCpu] * 2 > parts->total() && result.verdict == Verdict::Same &&
        std::ranges::any_of(result.traits, narrowed))
        result.cautions.emplace_back("compare.mixed-futile",
                                     asShare(shareOf((*parts)[Part::AiCpu], parts->total()), 0));
    for (const auto& [window, id] : {std::pair(&result.base, "compare.base"), {&result.other, "compare.new"}}) {
        const DeviceFigures& figures = *window->figures;
        if (window->ranges.empty())
            result.cautions.emplace_back(isLog(figures) ? "compare.log-side" : "compare.no-ops", Message(id));
        if (std::ranges::any_of(figures.device.capture->problems, leavesIncomplete, &Problem::kind))
            result.cautions.emplace_back("compare.incomplete", Message(id));
        if (window->kind != WindowKind::Typical)
            continue;
        if (window->times.steady.size() < fewSteps)
            result.cautions.push_back(
                countedMessage("compare.few-steps", std::ssize(window->times.steady), Message(id)));
        if (window->times.coveredCount > 0 && window->times.coveredCount < window->times.count)
            result.cautions.emplace_back("compare.covered-steps", Message(id), window->times.coveredCount,
                                         window->times.count);
        if (const double outside = figures.perStep ? shareOutsideSteps(figures) : 0; outside >= 0.1)
            result.cautions.emplace_back("compare.outside-steps", Message(id), asShare(outside, 0));
    }
}

} // namespace

std::string_view keyOf(Verdict verdict)
{
    constexpr std::array<std::string_view, 4> keys{"slower", "faster", "same", "uncertain"};
    return keys[static_cast<std::size_t>(verdict)];
}

bool Cause::holds(const KernelTime& kernel) const
{
    return key == (kernel.unit == Unit::Communication ? causeKey(TimeSplit::exposedCommunication)
                   : kernel.unit == Unit::Memory      ? causeKey(TimeSplit::copies)
                                                      : keyOf(kernel.family));
}

std::optional<double> Comparison::ratio() const
{
    return base.length > 0 ? std::optional(shareOf(other.length, base.length)) : std::nullopt;
}

bool Comparison::isSlowerBy(double percent) const
{
    return verdict != Verdict::Same &&
           static_cast<double>(delta()) * 100 > percent * static_cast<double>(base.length);
}

Comparison compareWindows(const CompareWindow& base, const CompareWindow& other)
{
    Comparison result{.base = base,
                      .other = other,
                      .noise =
                          std::max({base.length / 50, 3 * medianDeviation(base), 3 * medianDeviation(other)}),
                      .causes = findCauses(base, other),
                      .traits = compareTraits(base, other)};
    for (const Trait& trait : result.traits) {
        if (trait.decisive && trait.state() == Trait::State::Different)
            result.reasons.push_back(changeOf(trait));
    }
    if ((base.isStep() && other.kind == WindowKind::All) || (other.isStep() && base.kind == WindowKind::All))
        result.reasons.emplace_back("compare.step-against-capture");
    result.isTooNoisy = result.reasons.empty() && std::abs(result.delta()) <= result.noise &&
                        std::abs(result.delta()) > std::min(base.length, other.length) / 10;
    if (result.isTooNoisy)
        result.reasons.emplace_back("compare.noisy", asDuration(result.noise));
    result.verdict = verdictOf(result);
    addCautions(result);
    return result;
}

} // namespace npuscope
