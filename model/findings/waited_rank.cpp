#include "findings/waited_rank.h"

#include "cluster/faults.h"
#include "job/ranks.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

WaitedRank besideTypicalPeer(const Cluster& cluster, std::string_view findingId, std::size_t rank, Nanos excess)
{
    WaitedRank waited{findingId, rank, typicalPeerOf(cluster.ranks, rank), excess};
    if (waited.peer && cluster.ranks[rank]->split) {
        const StepSplit& own = *cluster.ranks[rank]->split;
        const StepSplit& usual = *cluster.ranks[*waited.peer]->split;
        waited.computesLonger = own.computing - usual.computing > own.free - usual.free;
    }
    return waited;
}

} // namespace

std::optional<WaitedRank> findWaitedRank(const Cluster& cluster)
{
    if (const std::optional<StageExtremes> stages = findStageExtremes(cluster)) {
        const Nanos excess = stages->most - stages->least;
        if (shareOf(excess, cluster.ranks[stages->heaviest]->split->total()) >=
            threshold("stage-imbalance.share"))
            return WaitedRank{"stage-imbalance", stages->heaviest, stages->lightest, excess};
    }
    if (cluster.late) {
        const std::optional<std::size_t> late = cluster.indexOf(cluster.late->rank);
        return late ? std::optional(besideTypicalPeer(cluster, "late-rank", *late, cluster.late->cost))
                    : std::nullopt;
    }
    if (const std::optional<SlowRank> slow = findSlowRank(cluster.ranks))
        return besideTypicalPeer(cluster, "slow-rank", slow->device, slow->excess);
    return std::nullopt;
}

bool linkWaitToCause(std::vector<Finding>& findings, const WaitedRank& waited,
                     const std::function<const Finding*(std::string_view id, std::size_t rank)>& findingOn,
                     const std::function<bool(std::string_view id, std::size_t rank)>& isCheckedOn)
{
    const auto wait = std::ranges::find(findings, waited.findingId, &Finding::id);
    if (wait == findings.end() || !waited.peer)
        return false;
    const auto extraTimeOf = [&](const Finding& finding) -> Nanos {
        // Bursts are a symptom themselves, and the findings on ranks tell of waiting.
        if (finding.device != waited.rank || !finding.cost || !finding.budgetLine ||
            finding.topic == Topic::Ranks || finding.topic == Topic::Utilization ||
            partOf(*finding.budgetLine) == Part::Communication ||
            (partOf(*finding.budgetLine) < Part::Communication) != waited.computesLonger)
            return 0;
        if (const Finding* onPeer = findingOn(finding.id, *waited.peer))
            return *finding.cost - onPeer->cost.value_or(*finding.cost);
        // Where the peer's ops are not known, only the loss is sure to be missing from an earlier stage.
        const bool isOfLastStage = finding.seen.contains("vocabulary") && wait->seen.contains("last-stage");
        return isCheckedOn(finding.id, *waited.peer) || isOfLastStage ? *finding.cost : 0;
    };
    const Finding& cause = *std::ranges::max_element(findings, {}, extraTimeOf);
    if (extraTimeOf(cause) * 2 < waited.excess || extraTimeOf(cause) <= 0)
        return false;
    wait->explainedBy = {cause.id};
    return true;
}

} // namespace npuscope
