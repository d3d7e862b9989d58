#include "base/statistics.h"
#include "cluster/faults.h"
#include "findings/rank_causes.h"
#include "findings/rule.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

Outcome stageImbalance(const Evidence& evidence)
{
    const std::optional<StageExtremes> stages = findStageExtremes(evidence.cluster);
    if (!stages)
        return Outcome::notChecked();
    const RankSummary& heaviest = *evidence.ranks[stages->heaviest];
    const RankSummary& lightest = *evidence.ranks[stages->lightest];
    const Nanos difference = stages->most - stages->least;
    if (shareOf(difference, heaviest.split->total()) < threshold("stage-imbalance.share"))
        return Outcome::fine();
    Finding finding{.title = Message("stages.title", *heaviest.device.stage, asDuration(difference),
                                     *lightest.device.stage),
                    .evidence = {Message("stages.times", *heaviest.device.stage, asDuration(stages->most),
                                         *lightest.device.stage, asDuration(stages->least))},
                    .cost = difference,
                    .device = stages->heaviest,
                    .topic = Topic::Ranks,
                    .budgetLine = BudgetLine::StageWait};
    finding.see("heavy-stage") = {finding.evidence.front(), asText(std::to_string(*heaviest.device.stage))};
    if (*heaviest.device.stage + 1 == evidence.cluster.groups.stageCount)
        finding.see("last-stage");
    addExcessOps(finding, heaviest, lightest, difference);
    return finding;
}

} // namespace

extern const Rule stageImbalanceRule{.id = "stage-imbalance", .checkRun = stageImbalance, .isOfWholeRun = true};

} // namespace npuscope
