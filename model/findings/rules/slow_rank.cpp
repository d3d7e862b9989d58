#include "base/statistics.h"
#include "device/thresholds.h"
#include "findings/rule.h"
#include "job/ranks.h"

namespace npuscope {

namespace {

/// The stages of a pipeline run other ops in the same steps, and are meant to differ.
bool doSameWork(const RankSummary& first, const RankSummary& second)
{
    const auto numbers = [](const Step& step) { return step.number; };
    const double counts = shareOf(std::min(first.total.count, second.total.count),
                                  std::max(first.total.count, second.total.count));
    return first.perStep && second.perStep &&
           std::ranges::equal(first.device.steps, second.device.steps, {}, numbers, numbers) &&
           counts >= threshold("slow-rank.same_op_count");
}

Outcome slowRank(const Evidence& evidence)
{
    if (evidence.ranks.size() < 2)
        return Outcome::notChecked();
    const RankSummary& first = *evidence.ranks.front();
    const auto isComparable = [&](const RankPtr& rank) { return !rank->omitsOps && doSameWork(first, *rank); };
    if (static_cast<double>(first.total.count) < threshold("all.least_ops") ||
        !std::ranges::all_of(evidence.ranks, isComparable))
        return Outcome::notChecked();
    const std::optional<SlowRank> slow = findSlowRank(evidence.ranks);
    if (!slow)
        return Outcome::fine();
    const RankSummary& rank = *evidence.ranks[slow->device];
    const Parts& parts = *rank.typicalParts;
    return Finding{.title = Message("slow.title", placeOf(rank.device), asDuration(slow->excess)),
                   .evidence = {Message("slow.parts", asDuration(parts[Part::Core]),
                                        asDuration(parts[Part::Idle]), asDuration(parts[Part::Communication]))},
                   .cost = slow->excess,
                   .device = slow->device,
                   .topic = Topic::Ranks};
}

} // namespace

extern const Rule slowRankRule{.id = "slow-rank", .checkRun = slowRank, .isOfWholeRun = true};

} // namespace npuscope
