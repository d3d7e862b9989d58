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
    return !rule.explainRest && std::ranges::count(after.findings, finding.id, &Finding::id) == 0 &&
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
    if (!request.diagnose || comparison.verdict == Verdict::Uncertain ||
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

} // namespace

ComparisonAnswer askComparison(ComparisonRequest request, Progress& progress)
{
    for (const ComparedSide* side : {&request.base, &request.other}) {
        if (request.pairing.matching == Matching::Module && !layerKindOf(*side->window.figures))
            throw LackError(*side->run, lackOfPlaces(*side->window.figures));
    }
    CompareWindow& base = request.base.window;
    CompareWindow& other = request.other.window;
    if (request.mayChangeKind || base.isSum() || other.isSum())
        agreeOnWindows(base, other);

    const auto [baseName, otherName] = sideNames(*request.base.run, *base.figures->device.device,
                                                 *request.other.run, *other.figures->device.device);
    ComparisonAnswer answer{
        baseName, otherName,
        compareWindows(base, other, {request.base.run->complete(), request.other.run->complete()})};
    if (answer.comparison.didDifferentWork())
        answer.sharedPart = findSharedPart(base, other);
    if (request.wantsLayers && canCompareLayers(base, other))
        answer.layers = std::make_shared<const LayerDifferences>(compareLayers(base, other));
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
