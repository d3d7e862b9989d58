#include "base/statistics.h"
#include "findings/rule.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

/// Keeps the ops that wait, for the timeline to show.
Outcome waitsBetweenStages(const OpEvidence& evidence)
{
    Finding finding;
    for (const Collective& collective : evidence.window.device()->collectives) {
        if (evidence.window.ops().isTimed(collective.op) &&
            evidence.window.time().within(evidence.window.ops().range(collective.op)) > 0 &&
            isBetweenStages(evidence.window.device(), collective))
            finding.ops.push_back(collective.op);
    }
    return finding;
}

Outcome pipelineBubble(const Evidence& evidence)
{
    const RankSummary* rank = evidence.rank;
    if (!rank || !rank->split || rank->split->stageWait == 0 || !rank->isSplitByStep())
        return Outcome::notChecked();
    const StepSplit& split = *rank->split;
    if (shareOf(split.stageWait, split.total()) < threshold("pipeline-bubble.share"))
        return Outcome::fine();
    Finding finding{.title = Message("bubble.title", asDuration(split.stageWait),
                                     asShare(shareOf(split.stageWait, split.total()), 0)),
                    .cost = split.stageWait,
                    .ops = evidence.ofOps.finding->ops,
                    .topic = Topic::Ranks,
                    .budgetLine = BudgetLine::StageWait};
    if (const std::optional<int> stages = evidence.cluster.groups.stageCount;
        stages > 1 && rank->device.stage) {
        finding.evidence.emplace_back("bubble.stage", rankNumberOf(*rank), *rank->device.stage, *stages);
        // With balanced stages the bubble's share is (p - 1) / (m + p - 1), for p stages and m micro-batches.
        const auto evenShare = [&](int batches) {
            return asShare(shareOf(*stages - 1, batches + *stages - 1), 0);
        };
        finding.evidence.emplace_back("bubble.even", *stages, evenShare(*stages), 4 * *stages,
                                      evenShare(4 * *stages));
    }
    if (std::ranges::all_of(evidence.ranks,
                            [&](const RankPtr& other) { return other->device.stage == rank->device.stage; }))
        finding.see("one-stage-open");
    return finding;
}

} // namespace

extern const Rule pipelineBubbleRule{
    .id = "pipeline-bubble", .checkOps = waitsBetweenStages, .checkRun = pipelineBubble};

} // namespace npuscope
