#include "questions/rank_question.h"

#include "cluster/faults.h"
#include "job/ranks.h"

#include <cassert>

namespace npuscope {

namespace {

Message headlineWithoutFinding(const Run& run, std::span<const RankPtr> ranks)
{
    const bool isPart = isPartOfJob(run, ranks);
    if (ranks.size() == 1)
        return Message(isPart ? "ranks.too-few" : "ranks.one-device");
    if (const std::optional<SlowRank> slow = findSlowRank(ranks))
        return describeSlowRank(run, ranks, *slow);
    if (!std::ranges::all_of(ranks, &RankSummary::isSplitByStep))
        return Message("ranks.need-steps");
    if (!areComparable(ranks) && !ranks.front()->has(Capability::StepTable))
        return Message("ranks.different-work");
    return Message(isPart ? "ranks.alike-in-part" : "ranks.alike");
}

/// A rank that waits and the one that it waits for, else the ends of a pipeline, else the first two.
std::vector<std::size_t> defaultRanksToShow(const Cluster& cluster)
{
    const std::optional<LateRank>& late = cluster.late;
    if (const std::optional<std::size_t> index = late ? cluster.indexOf(late->rank) : std::nullopt)
        return {late->waiter, *index};
    if (const std::optional<StageExtremes> stages = findStageExtremes(cluster))
        return {stages->lightest, stages->heaviest};
    return {0, 1};
}

} // namespace

RankAnswer askRanks(const Run& run, const Diagnosis& diagnosis)
{
    assert(diagnosis.cluster && !diagnosis.cluster->ranks.empty());
    const Cluster& cluster = *diagnosis.cluster;
    RankAnswer answer{.ranksToShow = defaultRanksToShow(cluster)};
    for (const Finding& finding : diagnosis.findings) {
        // Exposed communication may cost all ranks alike.
        if (finding.topic == Topic::Ranks && finding.explainedBy.empty() &&
            finding.id != "exposed-communication")
            answer.findings.push_back(&finding);
    }
    if (answer.findings.empty())
        answer.headline = headlineWithoutFinding(run, cluster.ranks);
    else
        answer.headline = answer.findings.front()->title;
    return answer;
}

} // namespace npuscope
