#include "cluster/cluster.h"

#include <cmath>
#include <set>
#include <tuple>

namespace npuscope {

namespace {

void settleTransits(Cluster& cluster)
{
    for (const RankPtr& rank : cluster.ranks)
        std::ranges::transform(rank->collectives, std::back_inserter(cluster.transits.emplace_back()),
                               &Exchange::transit);
    for (const PairedCall& call : cluster.pairing.calls) {
        if (!call.isWhole)
            continue;
        // The last to arrive waits for nobody.
        const Nanos shortest = std::ranges::min(call.members, {}, [](const PairedCall::Member& each) {
                                   return each.range.length();
                               }).range.length();
        for (const PairedCall::Member& member : call.members) {
            std::optional<Nanos>& transit = cluster.transits[member.rank][member.exchange];
            transit = transit.value_or(shortest);
        }
    }
}

/// Sums collectives, each weighed by one over its rank's steps.
struct UseSums {
    double calls = 0;
    double time = 0;
    double transfer = 0;
    double bytes = 0;
    /// Of those whose links were timed.
    double linkBytes = 0;
    double linkTime = 0;
    /// Of those with a transit and a known amount on the links.
    double busBytes = 0;
    double busTime = 0;
    bool knowsTransfer = true;

    void add(const Exchange& exchange, std::optional<Nanos> transit, std::size_t groupSize, double weight)
    {
        const auto weighed = [weight](std::int64_t amount) { return static_cast<double>(amount) * weight; };
        calls += weight;
        time += weighed(exchange.duration);
        transfer += weighed(transit.value_or(0));
        knowsTransfer = knowsTransfer && transit;
        bytes += weighed(exchange.movedBytes.value_or(exchange.transit == 0 ? 0 : exchange.bytes.value_or(0)));
        if (exchange.movedBytes && exchange.linkTime) {
            linkBytes += weighed(*exchange.movedBytes);
            linkTime += weighed(*exchange.linkTime);
        }
        // Producers differ in which side of a gather or scatter they give the size of.
        const bool followsFromSize =
            exchange.kind == CollectiveKind::AllReduce && exchange.bytes && groupSize > 1;
        if (transit > 0 && (exchange.movedBytes || followsFromSize)) {
            busBytes += exchange.movedBytes
                            ? weighed(*exchange.movedBytes)
                            : weighed(*exchange.bytes) * 2 * (1 - 1 / static_cast<double>(groupSize));
            busTime += weighed(*transit);
        }
    }

    GroupUse result(std::size_t group, std::optional<CollectiveKind> kind) const
    {
        const auto rate = [](double amount, double nanos) {
            return nanos > 0 ? std::optional(amount / nanos * 1e9) : std::nullopt;
        };
        return {group,
                kind,
                std::llround(calls),
                std::llround(time),
                knowsTransfer ? std::optional<Nanos>(std::llround(transfer)) : std::nullopt,
                bytes > 0 ? std::optional<std::int64_t>(std::llround(bytes)) : std::nullopt,
                rate(linkBytes, linkTime),
                rate(busBytes, busTime)};
    }
};

void sumUses(Cluster& cluster)
{
    std::map<std::pair<std::size_t, std::optional<CollectiveKind>>, UseSums> sums;
    for (std::size_t index = 0; index < cluster.ranks.size(); ++index) {
        const RankSummary& rank = *cluster.ranks[index];
        for (std::size_t call = 0; call < rank.collectives.size(); ++call) {
            const Exchange& exchange = rank.collectives[call];
            if (!exchange.isTypical)
                continue;
            const std::size_t number = cluster.groups.ofRank[index][exchange.group];
            const JobGroup& group = cluster.groups.all[number];
            const double weight = 1 / static_cast<double>(std::max<std::int64_t>(rank.exchangeSteps, 1) *
                                                          std::ssize(group.members));
            const std::size_t size = group.isWhole ? group.members.size() : group.description.ranks.size();
            for (const std::optional<CollectiveKind> kind :
                 {std::optional<CollectiveKind>(), std::optional(exchange.kind)})
                sums[{number, kind}].add(exchange, cluster.transits[index][call], size, weight);
        }
    }
    for (const auto& [key, sum] : sums)
        (key.second ? cluster.byKind : cluster.byGroup).push_back(sum.result(key.first, key.second));
    std::ranges::stable_sort(cluster.byGroup, std::greater(), &GroupUse::time);
    std::ranges::stable_sort(cluster.byKind, std::greater(), &GroupUse::time);
}

void sumWaits(Cluster& cluster)
{
    std::map<std::pair<std::size_t, int>, RankWait> sums;
    const auto add = [&](std::size_t rank, std::size_t call, int peer, Nanos time) {
        const Exchange& exchange = cluster.ranks[rank]->collectives[call];
        RankWait& wait = sums.try_emplace({rank, peer}, RankWait{rank, peer}).first->second;
        wait.time += time;
        wait.withinStage +=
            isPointToPoint(exchange.kind) || cluster.groups.of(rank, exchange).spansStages ? 0 : time;
    };
    for (std::size_t rank = 0; rank < cluster.ranks.size(); ++rank) {
        for (const PeerWait& wait : cluster.ranks[rank]->waits)
            add(rank, wait.op, wait.peer, wait.time);
    }
    for (const PairedCall& call : cluster.pairing.calls) {
        const PairedCall::Member last =
            std::ranges::max(call.members, {}, [](const PairedCall::Member& each) { return each.range.start; });
        for (const PairedCall::Member& member : call.members) {
            const RankSummary& rank = *cluster.ranks[member.rank];
            if (rank.waits.empty() && rank.collectives[member.exchange].isTypical &&
                member.range.start < last.range.start)
                add(member.rank, member.exchange, rankNumberOf(*cluster.ranks[last.rank]),
                    std::min(last.range.start, member.range.end) - member.range.start);
        }
    }
    for (auto& [key, wait] : sums) {
        const std::int64_t steps = std::max<std::int64_t>(cluster.ranks[wait.rank]->exchangeSteps, 1);
        cluster.waits.push_back({wait.rank, wait.peer, wait.time / steps, wait.withinStage / steps});
    }
}

void collectLinks(Cluster& cluster)
{
    std::set<std::tuple<int, int, std::string_view, std::string_view>> seen;
    for (const bool atSource : {true, false}) {
        for (const RankPtr& rank : cluster.ranks) {
            for (const Link& link : rank->links) {
                if ((link.source == rank->device.rank) == atSource &&
                    seen.emplace(link.source, link.target, link.group, link.kind).second)
                    cluster.links.push_back(link);
            }
        }
    }
}

} // namespace

std::optional<std::size_t> Cluster::indexOf(int rank) const
{
    const auto found =
        std::ranges::lower_bound(ranks, rank, {}, [](const RankPtr& each) { return rankNumberOf(*each); });
    return found != ranks.end() && rankNumberOf(**found) == rank
               ? std::optional<std::size_t>(found - ranks.begin())
               : std::nullopt;
}

Cluster analyseCluster(const Run& run, std::span<const RankPtr> ranks)
{
    Cluster cluster{{ranks.begin(), ranks.end()}, findJobGroups(run, ranks)};
    cluster.pairing = pairCollectives(ranks, cluster.groups);
    settleTransits(cluster);
    sumUses(cluster);
    sumWaits(cluster);
    collectLinks(cluster);
    return cluster;
}

std::vector<Link> linksByEnds(const Cluster& cluster)
{
    std::map<std::tuple<int, int, std::string_view>, Link> sums;
    for (const Link& link : cluster.links) {
        Link& sum = sums.try_emplace({link.source, link.target, link.transport},
                                     Link{{}, {}, link.source, link.target, link.transport})
                        .first->second;
        sum.bytes += link.bytes;
        sum.time += link.time;
    }
    std::vector<Link> links;
    links.reserve(sums.size());
    for (auto& [ends, link] : sums)
        links.push_back(std::move(link));
    return links;
}

CollectiveTimes timeCollectives(const Cluster& cluster, std::size_t index, const DeviceRef& device,
                                std::size_t limit)
{
    CollectiveTimes times{.longest = device->collectives, .count = device->collectives.size()};
    for (std::size_t call = 0; call < std::min(times.count, cluster.transits.at(index).size()); ++call) {
        times.estimated = times.estimated || times.longest[call].transit != cluster.transits[index][call];
        times.longest[call].transit = cluster.transits[index][call];
    }
    std::ranges::stable_sort(times.longest, std::greater(),
                             [&](const Collective& each) { return device->ops.duration[each.op]; });
    times.longest.resize(std::min(limit, times.count));
    return times;
}

} // namespace npuscope
