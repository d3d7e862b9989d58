#include "cluster/faults.h"
#include "findings/rank_causes.h"
#include "findings/rule.h"
#include "job/ranks.h"

namespace npuscope {

namespace {

Outcome lateRank(const Evidence& evidence)
{
    const Cluster& cluster = evidence.cluster;
    const std::optional<LateRank>& late = cluster.late;
    if (!late)
        return Outcome::fineIf(canFindLateRank(cluster));
    const RankSummary& waiter = *evidence.ranks[late->waiter];
    const bool perStep = waiter.isSplitByStep();
    Finding finding{.title = Message(perStep ? "late.title" : "late.title-of-capture", late->rank,
                                     asDuration(late->cost), asDuration(waiter.split->total())),
                    .cost = late->cost,
                    .costIsPerStep = perStep,
                    .device = late->waiter,
                    .topic = Topic::Ranks,
                    .budgetLine =
                        waiter.split->rankWait > 0 ? BudgetLine::RankWait : BudgetLine::Communication};
    finding.see("late") = {Message("finding.sentence", finding.title), asText(std::to_string(late->rank))};
    if (late->wait == 0)
        finding.evidence.emplace_back("late.least-communication", late->rank, asDuration(late->cost),
                                      rankNumberOf(waiter));
    else
        finding.evidence.emplace_back(late->nextWait > 0 ? "late.wait-and-next" : "late.wait",
                                      rankNumberOf(waiter), asDuration(late->wait), asDuration(late->nextWait));
    if (late->wait > late->cost)
        finding.evidence.emplace_back("late.partly-hidden");
    if (late->wait > 0 && late->waiterCount > 1)
        finding.evidence.emplace_back("late.waiters", asCount(static_cast<std::int64_t>(late->waiterCount)));

    if (const std::optional<std::size_t> index = cluster.indexOf(late->rank)) {
        addWhyRankIsBehind(finding, evidence, *index);
        if (waiter.waits.empty() && isPartOfJob(evidence.run, evidence.ranks))
            finding.evidence.emplace_back("late.may-be-another");
    } else {
        finding.evidence.emplace_back(late->peerCount <= 2 ? "late.not-open-or-beyond" : "late.not-open",
                                      late->rank);
        finding.see("late-not-open") = finding.see("late");
        finding.missingRank = late->rank;
    }

    return finding;
}

} // namespace

extern const Rule lateRankRule{.id = "late-rank", .checkRun = lateRank, .isOfWholeRun = true};

} // namespace npuscope
