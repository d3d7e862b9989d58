#include "cluster/waits.h"

#include <map>

namespace npuscope {

namespace {

class WaitSums {
public:
    explicit WaitSums(const Cluster& cluster) : m_cluster(cluster) {}

    void add(std::size_t rank, const CollectiveRecord& record, int peer, Nanos time)
    {
        RankWait& wait = m_sums.try_emplace({rank, peer}, RankWait{rank, peer}).first->second;
        wait.time += time;
        if (!isPointToPoint(record.kind) && !m_cluster.groups.of(rank, record).spansStages)
            wait.withinStage += time;
    }

    std::vector<RankWait> perStep() const
    {
        std::vector<RankWait> waits;
        for (const auto& [key, sum] : m_sums) {
            const std::int64_t steps = std::max<std::int64_t>(m_cluster.ranks[sum.rank]->collectiveSteps, 1);
            waits.push_back({sum.rank, sum.peer, sum.time / steps, sum.withinStage / steps});
        }
        return waits;
    }

private:
    const Cluster& m_cluster;
    std::map<std::pair<std::size_t, int>, RankWait> m_sums;
};

/// A digest's sample of the collectives would give a part of the wait for all of it.
bool needsDerivedWaits(const RankSummary& rank)
{
    return rank.waits.empty() && rank.has(Capability::AllCollectives);
}

/// Each member waits until the last one arrives.
void addWaitsInPairedCall(const Cluster& cluster, const PairedCall& call, WaitSums& sums)
{
    const PairedCall::Member last =
        std::ranges::max(call.members, {}, [](const PairedCall::Member& each) { return each.range.start; });
    for (const PairedCall::Member& member : call.members) {
        const RankSummary& rank = *cluster.ranks[member.rank];
        const CollectiveRecord& record = rank.collectives[member.exchange];
        if (needsDerivedWaits(rank) && record.isTypical && member.range.start < last.range.start)
            sums.add(member.rank, record, rankNumberOf(*cluster.ranks[last.rank]),
                     std::min(last.range.start, member.range.end) - member.range.start);
    }
}

/// The ranks that a send or receive of `rank` in `group` can be with: the other of two, or the stages before
/// and after it. The last stage of an interleaved pipeline sends to the first.
std::vector<int> neighboursIn(const ProcessGroup& group, int rank)
{
    const std::optional<std::size_t> own = group.ranks.positionOf(rank);
    const std::size_t size = group.ranks.size();
    if (own && size == 2)
        return {group.ranks[1 - *own]};
    if (own && size > 2 && group.purpose == GroupPurpose::Pipeline)
        return {group.ranks[(*own + size - 1) % size], group.ranks[(*own + 1) % size]};
    return {};
}

/// The sends and receives of one rank in one group, on the clock of another.
struct NeighbourCalls {
    int rank = 0;
    /// The ranges are in order of start.
    std::vector<TimeRange> ranges;
};

/// The result is empty unless the calls of all `neighbours` are known. The rank that is missing may be the one
/// that is late.
std::vector<NeighbourCalls> callsOfNeighbours(const Cluster& cluster, std::size_t rank, std::size_t group,
                                              std::span<const int> neighbours)
{
    const std::vector<std::optional<ClockOffset>>& clocks = cluster.pairing.clocks;
    std::vector<NeighbourCalls> all;
    for (const int neighbour : neighbours) {
        const std::optional<std::size_t> index = cluster.indexOf(neighbour);
        if (!index || !clocks[rank] || !clocks[*index] ||
            !cluster.ranks[*index]->has(Capability::AllCollectives))
            return {};
        NeighbourCalls& calls = all.emplace_back(NeighbourCalls{neighbour});
        for (const CollectiveRecord& call : cluster.ranks[*index]->collectives) {
            if (isPointToPoint(call.kind) && call.start && cluster.groups.ofRank[*index][call.group] == group)
                calls.ranges.push_back(call.range().shifted(clocks[rank]->offset - clocks[*index]->offset));
        }
        std::ranges::sort(calls.ranges, {}, &TimeRange::start);
    }
    return all;
}

/// The neighbour that is the last to begin a call during `own`, and when. That call must last until `own` ends.
std::optional<std::pair<int, Nanos>> lastToArrive(std::span<const NeighbourCalls> neighbours, TimeRange own)
{
    std::optional<std::pair<int, Nanos>> last;
    for (const NeighbourCalls& neighbour : neighbours) {
        const auto next = std::ranges::lower_bound(neighbour.ranges, own.end, {}, &TimeRange::start);
        if (next == neighbour.ranges.begin())
            continue;
        const TimeRange call = *std::prev(next);
        if (call.start > (last ? last->second : own.start) && call.end >= own.end - sameEnd)
            last = {neighbour.rank, call.start};
    }
    return last;
}

/// `calls` are the typical sends and receives of `rank` in `group`.
void addWaitsInSends(const Cluster& cluster, std::size_t rank, std::size_t group,
                     std::span<const CollectiveRecord* const> calls, WaitSums& sums)
{
    const std::vector<int> neighbours =
        neighboursIn(cluster.groups.all[group].description, rankNumberOf(*cluster.ranks[rank]));
    const std::vector<NeighbourCalls> theirs = callsOfNeighbours(cluster, rank, group, neighbours);
    for (const CollectiveRecord* call : calls) {
        // With one possible peer, all but the transit is a wait for it, whether or not it is open.
        if (neighbours.size() == 1 && call->transit) {
            if (call->duration > *call->transit)
                sums.add(rank, *call, neighbours.front(), call->duration - *call->transit);
        } else if (call->start) {
            if (const auto last = lastToArrive(theirs, call->range()))
                sums.add(rank, *call, last->first, last->second - *call->start);
        }
    }
}

} // namespace

std::vector<RankWait> sumWaits(const Cluster& cluster)
{
    WaitSums sums(cluster);
    std::vector<std::vector<bool>> isPaired;
    isPaired.reserve(cluster.ranks.size());
    for (const RankPtr& rank : cluster.ranks)
        isPaired.emplace_back(rank->collectives.size());
    for (const PairedCall& call : cluster.pairing.calls) {
        addWaitsInPairedCall(cluster, call, sums);
        for (const PairedCall::Member& member : call.members)
            isPaired[member.rank][member.exchange] = true;
    }
    for (std::size_t index = 0; index < cluster.ranks.size(); ++index) {
        const RankSummary& rank = *cluster.ranks[index];
        for (const PeerWait& wait : rank.waits)
            sums.add(index, rank.collectives[wait.op], wait.peer, wait.time);
        if (!needsDerivedWaits(rank))
            continue;
        std::map<std::size_t, std::vector<const CollectiveRecord*>> sendsByGroup;
        for (std::size_t call = 0; call < rank.collectives.size(); ++call) {
            const CollectiveRecord& record = rank.collectives[call];
            if (isPointToPoint(record.kind) && record.isTypical && !isPaired[index][call])
                sendsByGroup[cluster.groups.ofRank[index][record.group]].push_back(&record);
        }
        for (const auto& [group, calls] : sendsByGroup)
            addWaitsInSends(cluster, index, group, calls, sums);
    }
    return sums.perStep();
}

} // namespace npuscope
