#include "questions/comparison_questions.h"

#include "findings/rule.h"
#include "present/plan_text.h"
#include "questions/lacks.h"
#include "questions/summary_question.h"

namespace npuscope {

namespace {

/// Findings are about the usual steps of a rank or, without steps, about its whole capture.
bool isDiagnosedWindow(const CompareWindow& window)
{
    return window.kind == WindowKind::All ||
           (window.kind == WindowKind::Typical && window.times.kind == window.figures->steps.kind);
}

bool isWindowOfPlan(const CompareWindow& window, const Plan& plan)
{
    if (plan.perStep)
        return window.kind == WindowKind::Typical;
    return window.kind == WindowKind::All && window.sumDivisor <= 1;
}

bool wentAway(const Finding& finding, const Diagnosis& after)
{
    // A rule that explains what the others leave falls silent once another explains more.
    const Rule& rule = **std::ranges::find(allRules(), finding.id, &Rule::id);
    // A rule that says why its fault does not matter has not seen the fault go.
    return !rule.explainRest && std::ranges::count(after.explainedRules, finding.id) == 0 &&
           std::ranges::count(after.findings, finding.id, &Finding::id) == 0 &&
           std::ranges::count(after.notChecked, finding.id, &NotChecked::id) == 0;
}

void addEstimates(FindingChanges& changes, const Diagnosis& before)
{
    bool followsPlan = true;
    for (const PlanRow& row : planRows(before)) {
        const auto gone = std::ranges::find(changes.gone, row.findingId, &GoneFinding::id);
        if (gone == changes.gone.end()) {
            followsPlan = false;
            continue;
        }
        // An entry's gain counts on the entries before it. Without those, the remedy gains what it does alone.
        const Nanos gain = followsPlan ? row.gain : std::min(row.gain, row.remedy->gain.value_or(0));
        if (gain <= 0)
            continue;
        gone->estimatedGain = gone->estimatedGain.value_or(0) + gain;
        changes.estimatedGain = changes.estimatedGain.value_or(0) + gain;
    }
}

std::optional<FindingChanges> findChangesOfFindings(const ComparisonRequest& request,
                                                    const Comparison& comparison, Progress& progress)
{
    if (!request.diagnose || request.work || comparison.verdict == Verdict::Uncertain ||
        request.base.run->path == request.other.run->path || !isDiagnosedWindow(comparison.base) ||
        !isDiagnosedWindow(comparison.other))
        return std::nullopt;
    const auto diagnoseSide = [&](const ComparedSide& side) {
        const std::span<const RankPtr> ranks = side.run->ranks;
        const std::optional<std::size_t> index = indexOfDevice(ranks, *side.window.figures->device.device);
        return request.diagnose(*side.run, index ? ranks.subspan(*index, 1) : ranks.first(0), progress);
    };
    FindingChanges changes;
    const Diagnosis before = diagnoseSide(request.base);
    if (before.findings.empty())
        return changes;
    const Diagnosis after = diagnoseSide(request.other);
    for (const Finding& finding : before.findings) {
        if (finding.explainedBy.empty() && wentAway(finding, after))
            changes.gone.push_back({finding.id, finding.title});
    }
    if (isWindowOfPlan(comparison.base, before.plan) && isWindowOfPlan(comparison.other, before.plan))
        addEstimates(changes, before);
    if (changes.estimatedGain)
        changes.measuredGain = -comparison.delta();
    return changes;
}

std::vector<LayerDifference> compareLayersOf(const ComparisonRequest& request, const Comparison& comparison)
{
    std::vector<LayerDifference> layers;
    for (const StackPair& stacks : pairStacks(comparison.base, comparison.other)) {
        if (!request.layer || (stacks.hasEqualDepth() && *request.layer < stacks.sides[0].depth))
            layers.push_back(compareLayer(comparison.base, comparison.other, stacks, request.layer));
    }
    if (request.layer && layers.empty())
        throw LackError(*request.other.run,
                        {Message("lack.layer-number", *request.layer), Message("lack.layer-number.remedy")});
    return layers;
}

std::optional<OpDifference> findKernelVersions(const Comparison& comparison)
{
    const auto isTestOfKernel = [](const CompareWindow& window) {
        return window.figures->types.size() <= mostTypesOfKernelTest &&
               window.figures->device->ops.pipes.recorded();
    };
    if (!isTestOfKernel(comparison.base) || !isTestOfKernel(comparison.other))
        return std::nullopt;
    const std::string& ours = comparison.base.figures->types.front().type;
    const std::string& theirs = comparison.other.figures->types.front().type;
    for (OpDifference& row :
         compareOps(comparison.base, comparison.other, Matching::Type, {{theirs, ours}}).rows) {
        if (row.name == ours && row.hasPipelines())
            return std::move(row);
    }
    return std::nullopt;
}

} // namespace

ComparisonAnswer askComparison(ComparisonRequest request, Progress& progress)
{
    for (const ComparedSide* side : {&request.base, &request.other}) {
        if (request.pairing.matching == Matching::Module && !moduleKindOf(*side->window.figures))
            throw LackError(*side->run, lackOfPlaces(*side->window.figures));
    }
    CompareWindow& base = request.base.window;
    CompareWindow& other = request.other.window;
    if (request.mayChangeKind || base.isSum() || other.isSum())
        agreeOnWindows(base, other);

    const auto [baseName, otherName] = sideNames(*request.base.run, *base.figures->device.device,
                                                 *request.other.run, *other.figures->device.device);
    ComparisonAnswer answer{baseName, otherName,
                            compareWindows(base, other,
                                           {request.base.run->complete(), request.other.run->complete()},
                                           request.work)};
    if (answer.comparison.didDifferentWork())
        answer.sharedPart = findSharedPart(base, other);
    if (request.wantsModules && canCompareModules(base, other))
        answer.modules =
            std::make_shared<const ModuleDifferences>(compareModules(base, answer.comparison.other));
    answer.layers = compareLayersOf(request, answer.comparison);
    answer.kernelVersions = findKernelVersions(answer.comparison);
    if (request.pairing.matching == Matching::Layer && answer.comparison.layerCauses.empty()) {
        const bool isOfBase = !base.hasOps() || layersOf(*base.figures).empty();
        answer.comparison.cautions.emplace_back("compare.no-layers",
                                                Message(isOfBase ? "compare.base" : "compare.new"));
        request.pairing.matching.reset();
    }
    answer.findings = findChangesOfFindings(request, answer.comparison, progress);
    return withPairing(std::move(answer), request.pairing);
}

ComparisonAnswer withPairing(ComparisonAnswer answer, const OpPairing& pairing)
{
    const CompareWindow& base = answer.comparison.base;
    const CompareWindow& other = answer.comparison.other;
    const Matching matching =
        pairing.matching.value_or(defaultMatching(base.figures->device, other.figures->device));
    answer.ops = std::make_shared<const OpDifferences>(compareOps(base, other, matching, pairing.pairs));
    return answer;
}

std::optional<SeriesRun> seriesRunOf(const Run& run, const FiguresPtr& figures)
{
    if (const std::optional<CompareWindow> window = figures ? defaultWindow(figures) : std::nullopt)
        return SeriesRun{run.name, *window, run.complete()};
    return std::nullopt;
}

} // namespace npuscope
