#include "compare/comparison.h"

#include "base/statistics.h"
#include "compare/doubts.h"
#include "compare/time_split.h"

#include <set>

namespace npuscope {
namespace {

constexpr std::size_t fewSteps = 5;

/// The median absolute deviation of the steady steps. It is zero for a window that is not a step.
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
    return window.scaled(medianOf(values));
}

void sortByChange(std::vector<Cause>& causes)
{
    std::ranges::stable_sort(causes, std::greater(), [](const Cause& each) { return std::abs(each.delta()); });
}

/// `describe` names the cause of a group of computing ops.
std::vector<Cause> causesOfSplits(const TimeSplit& ours, const TimeSplit& theirs,
                                  const std::function<void(Cause&, std::size_t group)>& describe)
{
    std::vector<Cause> causes;
    for (std::size_t cause = 0; cause < TimeSplit::causeCount; ++cause) {
        if (ours.time[cause] == 0 && theirs.time[cause] == 0)
            continue;
        causes.push_back({std::string(causeKey(cause)), ours.time[cause], theirs.time[cause],
                          ours.onAiCpu[cause], theirs.onAiCpu[cause]});
        if (describe && cause < TimeSplit::exposedCommunication)
            describe(causes.back(), cause);
    }
    sortByChange(causes);
    return causes;
}

std::vector<Cause> findCauses(const CompareWindow& base, const CompareWindow& other)
{
    if (!base.hasOps() || !other.hasOps())
        return {{"unsplit", base.length, other.length}};
    return causesOfSplits(splitWindow(base), splitWindow(other), {});
}

std::vector<Cause> findLayerCauses(const CompareWindow& base, const CompareWindow& other)
{
    using enum LayerPart;
    static constexpr std::array parts{Attention,     Mlp,     Moe,       Norm,   Communication,
                                      Recomputation, Unsplit, Optimizer, Between};
    static_assert(parts.size() <= TimeSplit::exposedCommunication);
    if (!base.hasOps() || !other.hasOps() || layersOf(*base.figures).empty() ||
        layersOf(*other.figures).empty())
        return {};
    const auto splitByPart = [](const CompareWindow& window) {
        return splitWindow(window, [&map = layersOf(*window.figures)](Row op) {
            return static_cast<std::size_t>(std::find(parts.begin(), parts.end() - 1, map.partOfOp[op]) -
                                            parts.begin());
        });
    };
    return causesOfSplits(splitByPart(base), splitByPart(other), [](Cause& cause, std::size_t group) {
        cause.layerPart = parts[group];
        cause.key = parts[group] == Between ? "outside" : keyOf(parts[group]);
    });
}

std::vector<Cause> findBudgetCauses(const CompareWindow& base, const CompareWindow& other)
{
    const std::optional<Budget> ours = budgetOf(base);
    std::optional<Budget> theirs = budgetOf(other);
    if (!ours || !theirs)
        return {};
    std::ranges::copy(other.meansOf(theirs->values, 1), theirs->values.begin());
    // The lines that take what cannot be split further.
    constexpr BudgetLine catchAlls[] = {BudgetLine::OtherCompute, BudgetLine::Communication,
                                        BudgetLine::IdleOther};
    const auto timeOfPart = [](const Budget& budget, Part part) {
        Nanos time = 0;
        for (const BudgetLine line : allBudgetLines) {
            if (partOf(line) == part)
                time += budget[line];
        }
        return time;
    };
    std::vector<Cause> causes;
    std::set<Part> merged;
    for (const BudgetLine line : catchAlls) {
        const Part part = partOf(line);
        const auto isUnsplit = [&](const Budget& budget) {
            return budget[line] > 0 && budget[line] == timeOfPart(budget, part);
        };
        if (isUnsplit(*ours) || isUnsplit(*theirs)) {
            causes.push_back({std::string(keyOf(part)), timeOfPart(*ours, part), timeOfPart(*theirs, part), 0,
                              0, line, true});
            merged.insert(part);
        }
    }
    for (const BudgetLine line : allBudgetLines) {
        if (merged.contains(partOf(line)) || ((*ours)[line] == 0 && (*theirs)[line] == 0))
            continue;
        Cause cause{
            .key = std::string(keyOf(line)), .base = (*ours)[line], .other = (*theirs)[line], .line = line};
        if (line == BudgetLine::AiCpu) {
            cause.baseOnAiCpu = cause.base;
            cause.otherOnAiCpu = cause.other;
        }
        causes.push_back(std::move(cause));
    }
    sortByChange(causes);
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

Message profilerSettingFor(Framework framework)
{
    switch (framework) {
    case Framework::TensorFlow: return Message("compare.next-step", Message("profile-with.tensorflow"));
    case Framework::PyTorch: return Message("compare.next-step", Message("profile-with.pytorch"));
    case Framework::MindSpore: return Message("compare.next-step", Message("profile-with.mindspore"));
    default: return Message("compare.next-step", Message("profile-with.msprof"));
    }
}

std::optional<Message> cautionOnTimeOutsideSteps(const Comparison& result)
{
    const auto largeShareOutside = [](const auto& window) -> std::optional<Message> {
        if (window.kind != WindowKind::Typical || !window.figures->perStep)
            return std::nullopt;
        const double share = shareOutsideSteps(*window.figures);
        return share >= 0.1 ? std::optional(asShare(share, 0)) : std::nullopt;
    };
    const std::optional<Message> base = largeShareOutside(result.base);
    const std::optional<Message> other = largeShareOutside(result.other);
    if (base && other)
        return Message("compare.both-outside-steps", *base, *other);
    if (base)
        return Message("compare.outside-steps", Message("compare.base"), *base);
    if (other)
        return Message("compare.outside-steps", Message("compare.new"), *other);
    return std::nullopt;
}

void addCautions(Comparison& result)
{
    if (result.work && result.work->base != result.work->other)
        result.cautions.emplace_back("compare.scaled-" + std::string(keyOf(result.work->unit)),
                                     asCount(result.work->other), asCount(result.work->base));
    if (result.work && !(result.base.isStep() && result.other.isStep()))
        result.cautions.emplace_back("compare.scaled-window");
    if (result.base.isSum())
        result.cautions.emplace_back("compare.sums");
    else if (result.base.kind == WindowKind::All && result.other.kind == WindowKind::All)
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
        if (hasTotalsOfSteps(*window))
            result.cautions.emplace_back("compare.totals-by-step", Message(id));
        else if (!window->hasOps())
            result.cautions.emplace_back(isLog(figures) ? "compare.log-side" : "compare.no-ops", Message(id));
        if (window->kind != WindowKind::Typical)
            continue;
        if (window->times.steady.size() < fewSteps)
            result.cautions.push_back(
                countedMessage("compare.few-steps", std::ssize(window->times.steady), Message(id)));
        if (window->times.coveredCount > 0 && window->times.coveredCount < window->times.count)
            result.cautions.emplace_back("compare.covered-steps", Message(id), window->times.coveredCount,
                                         window->times.count);
    }
    if (const std::optional<Message> outside = cautionOnTimeOutsideSteps(result))
        result.cautions.push_back(*outside);
    // What holds for both sides is said once.
    const Message single = countedMessage("compare.few-steps", 1, Message("compare.base"));
    if (const auto first = std::ranges::find(result.cautions, single);
        first != result.cautions.end() && result.other.kind == WindowKind::Typical &&
        result.other.times.steady.size() == 1) {
        *first = Message("compare.one-step-each");
        std::erase(result.cautions, countedMessage("compare.few-steps", 1, Message("compare.new")));
    }
    const auto level = std::ranges::find(result.traits, "profiler_level", &Trait::key);
    if (level->state() == Trait::State::Different)
        result.cautions.emplace_back("compare.other-level", level->base, level->other);
    if (const DeviceFigures& slow = *result.other.figures;
        isLog(slow) && result.delta() > 0 && result.verdict != Verdict::Same)
        result.cautions.push_back(profilerSettingFor(slow.device->framework));
}

} // namespace

std::string_view keyOf(Verdict verdict)
{
    constexpr std::array<std::string_view, 4> keys{"slower", "faster", "same", "uncertain"};
    return keys[static_cast<std::size_t>(verdict)];
}

std::string_view keyOf(WorkUnit unit)
{
    return unit == WorkUnit::Sample ? "sample" : "token";
}

bool Cause::holds(const KernelTime& kernel) const
{
    if (kernel.onlyExchanges)
        return line ? partOf(*line) == Part::Communication : key == causeKey(TimeSplit::exposedCommunication);
    if (line && partOf(*line) == Part::Core)
        return isCore(kernel.unit) &&
               (isWholePart || isMatrixFamily(kernel.family) == (line != BudgetLine::OtherCompute));
    if (line) {
        const Part part = partOf(*line);
        return (kernel.unit == Unit::AiCpu && (part == Part::AiCpu || part == Part::Input)) ||
               (kernel.unit == Unit::Memory && part == Part::Copies);
    }
    if (kernel.unit == Unit::Memory)
        return key == causeKey(TimeSplit::copies);
    return key == keyOf(kernel.family);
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

Comparison compareWindows(const CompareWindow& base, const CompareWindow& measured, CompleteRuns complete,
                          std::optional<StatedWork> work)
{
    CompareWindow other = measured;
    if (work) {
        other.scale = shareOf(work->base, work->other);
        // No real pair of batches gives a step of a year, and sums of longer ones could overflow.
        constexpr double longest = 3e16;
        if (static_cast<double>(other.length) * other.scale > longest)
            throw MessageError(Message("compare.absurd-work", asCount(work->base), asCount(work->other)));
        other.length = other.scaled(other.length);
    }
    Comparison result{.base = base,
                      .other = other,
                      .noise =
                          std::max({base.length / 50, 3 * medianDeviation(base), 3 * medianDeviation(other)}),
                      .causes = findCauses(base, other),
                      .budgetCauses = findBudgetCauses(base, other),
                      .layerCauses = findLayerCauses(base, other),
                      .traits = compareTraits(base, other),
                      .work = work};
    findDoubt(result, complete);
    result.verdict = verdictOf(result);
    addCautions(result);
    return result;
}

std::optional<Budget> budgetOf(const CompareWindow& window)
{
    const DeviceFigures& figures = *window.figures;
    if (window.ranges.empty() || !figures.budget)
        return std::nullopt;
    if (window.ranges == figures.typicalRanges)
        return figures.budget;
    Parts parts = figures.activity.partsOfAll(window.ranges);
    std::ranges::copy(meansThatAddUp(parts.time, std::ssize(window.ranges)), parts.time.begin());
    return measureBudget(figures, window.ranges, parts);
}

} // namespace npuscope
