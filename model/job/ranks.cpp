#include "job/ranks.h"

#include "base/statistics.h"
#include "device/thresholds.h"

#include <charconv>
#include <map>

namespace npuscope {
namespace {

/// The last rank to arrive waits for nobody, so the shortest time of a collective bounds its transit.
/// Empty unless all ranks ran the same sequence.
std::vector<Nanos> shortestOnAnyRank(std::span<const RankPtr> ranks, const DeviceRef& own)
{
    if (ranks.size() < 2)
        return {};
    std::vector<Nanos> shortest(own->collectives.size(), longestDuration);
    for (const RankPtr& other : ranks) {
        if (!std::ranges::equal(own->collectives, other->collectives, {}, &Collective::kind,
                                &RankSummary::Exchange::kind))
            return {};
        for (std::size_t index = 0; index < shortest.size(); ++index)
            shortest[index] = std::min(shortest[index], other->collectives[index].duration);
    }
    return shortest;
}

/// The stages of a pipeline run other ops in the same steps, and are meant to differ.
bool doSameWork(const RankSummary& first, const RankSummary& second)
{
    const auto numbers = [](const Step& step) { return step.number; };
    const double counts = shareOf(std::min(first.total.count, second.total.count),
                                  std::max(first.total.count, second.total.count));
    return first.perStep && second.perStep && first.steps.kind == second.steps.kind &&
           std::ranges::equal(first.device.steps, second.device.steps, {}, numbers, numbers) &&
           counts >= threshold("slow-rank.same_op_count");
}

} // namespace

bool areComparable(std::span<const RankPtr> ranks)
{
    return ranks.size() > 1 && std::ranges::all_of(ranks, [&](const RankPtr& rank) {
               return !rank->omitsOps && doSameWork(*ranks.front(), *rank);
           });
}

bool isPartOfJob(const Run& run, std::span<const RankPtr> ranks)
{
    return ranks.size() < run.ranks.size() || !run.unreadRanks.empty() || !run.missingRanks().empty() ||
           !run.complete();
}

Message describeSlowRank(const Run& run, std::span<const RankPtr> ranks, const SlowRank& slow)
{
    return Message(isPartOfJob(run, ranks) ? "slow.title-of-part" : "slow.title",
                   placeOf(ranks[slow.device]->device), asDuration(slow.excess), asCount(std::ssize(ranks)));
}

std::optional<SlowRank> findSlowRank(std::span<const RankPtr> ranks)
{
    if (!areComparable(ranks))
        return std::nullopt;
    std::vector<Nanos> compute;
    std::vector<Nanos> idle;
    std::vector<Nanos> own;
    Nanos steps = 0;
    for (const RankPtr& rank : ranks) {
        const Parts& parts = *rank->typicalParts;
        compute.push_back(parts[Part::Core]);
        idle.push_back(parts[Part::Idle]);
        own.push_back(parts[Part::Core] + parts[Part::Idle]);
        steps += parts.total();
    }
    const auto spread = [](const std::vector<Nanos>& values) {
        return std::ranges::max(values) - std::ranges::min(values);
    };
    if (shareOf(std::max(spread(compute), spread(idle)), steps / std::ssize(ranks)) <=
        threshold("slow-rank.share"))
        return std::nullopt;
    const auto slowest = std::ranges::max_element(own);
    const Nanos others = (std::accumulate(own.begin(), own.end(), Nanos{0}) - *slowest) / (std::ssize(own) - 1);
    if (shareOf(*slowest - others, steps / std::ssize(ranks)) < threshold("slow-rank.least_excess"))
        return std::nullopt;
    return SlowRank{static_cast<std::size_t>(slowest - own.begin()), *slowest - others};
}

CollectiveTimes timeCollectives(std::span<const RankPtr> ranks, const DeviceRef& device, std::size_t limit)
{
    const std::vector<Nanos> shortest = shortestOnAnyRank(ranks, device);
    CollectiveTimes times{.longest = device->collectives, .count = device->collectives.size()};
    for (std::size_t index = 0; index < shortest.size(); ++index) {
        if (!times.longest[index].transit) {
            times.longest[index].transit = shortest[index];
            times.estimated = true;
        }
    }
    std::ranges::stable_sort(times.longest, std::greater(),
                             [&](const Collective& each) { return device->ops.duration[each.op]; });
    times.longest.resize(std::min(limit, times.count));
    return times;
}

} // namespace npuscope
