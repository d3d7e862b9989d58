#include "findings/rank_causes.h"

#include "base/unicode.h"
#include "cluster/faults.h"

namespace npuscope {

namespace {

/// Names the first few costs whose difference is a tenth of `excess` or more.
std::vector<Message> namedExcess(std::span<const StepCost> more, std::span<const StepCost> less, Nanos excess)
{
    std::vector<Message> named;
    if (less.empty())
        return named;
    for (const StepCost& cost : excessCosts(more, less)) {
        if (cost.time * 10 >= excess && named.size() < 3)
            named.emplace_back(cost.shapes.empty() ? "behind.item" : "behind.item-with-shapes",
                               elided(cost.name, 60), asDuration(cost.time), elided(cost.shapes, 60));
    }
    return named;
}

} // namespace

void addExcessOps(Finding& finding, const RankSummary& more, const RankSummary& less, Nanos excess)
{
    if (const std::vector<Message> ops = namedExcess(more.computeCosts, less.computeCosts, excess);
        !ops.empty())
        finding.evidence.emplace_back("behind.ops", listOf(ops));
    else if (more.has(Capability::StepTable) || less.has(Capability::StepTable))
        finding.evidence.emplace_back("behind.no-ops",
                                      rankNumberOf(more.has(Capability::StepTable) ? more : less));
}

void addWhyRankIsBehind(Finding& finding, const Evidence& evidence, std::size_t index)
{
    const std::optional<std::size_t> typical = typicalPeerOf(evidence.ranks, index);
    if (!typical)
        return;
    const RankSummary& behind = *evidence.ranks[index];
    const RankSummary& usual = *evidence.ranks[*typical];
    const Nanos moreCompute = behind.split->computing - usual.split->computing;
    const Nanos moreFree = behind.split->free - usual.split->free;
    if (std::max(moreCompute, moreFree) <= 0)
        return;
    finding.evidence.emplace_back(moreCompute > moreFree ? "behind.computes" : "behind.idles",
                                  rankNumberOf(behind), asDuration(std::max(moreCompute, moreFree)),
                                  rankNumberOf(usual));
    finding.see(moreCompute > moreFree ? "computes-longer" : "idles-longer") = {
        finding.evidence.back(), asText(std::to_string(rankNumberOf(behind)))};
    if (moreCompute > moreFree)
        addExcessOps(finding, behind, usual, moreCompute);
    else if (const std::vector<Message> calls = namedExcess(behind.idleCosts, usual.idleCosts, moreFree);
             !calls.empty())
        finding.evidence.emplace_back("behind.calls", listOf(calls));
    if (behind.has(Capability::StepTable) || usual.has(Capability::StepTable))
        return;
    const bool needsCaptures = !behind.has(Capability::ComputeOps) || !usual.has(Capability::ComputeOps);
    finding.advice.emplace_back(needsCaptures ? "behind.fetch-and-compare" : "behind.compare",
                                rankNumberOf(behind), rankNumberOf(usual));
    if (!needsCaptures)
        finding.ranksToCompare = {*typical, index};
}

} // namespace npuscope
