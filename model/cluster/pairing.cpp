#include "cluster/pairing.h"

#include "base/statistics.h"

#include <cassert>

namespace npuscope {

namespace {

/// A sender can finish before its receivers. NCCL runs an all-to-all as one kernel of sends and receives.
bool endsTogether(CollectiveKind kind, Vendor vendor)
{
    using enum CollectiveKind;
    return kind == AllReduce || kind == AllGather || kind == ReduceScatter || kind == AllToAll ||
           kind == Barrier || (kind == SendReceive && vendor == Vendor::Gpu);
}

/// The indices of a rank's collectives in one group, by name.
using CallsByName = std::map<std::size_t, std::vector<std::size_t>>;

/// The median of the most differences that agree. Nothing unless two do, or there is only one.
std::optional<ClockOffset> agreedOffset(std::vector<Nanos> differences)
{
    std::ranges::sort(differences);
    std::span<const Nanos> best;
    for (auto first = differences.begin(); first != differences.end(); ++first) {
        if (const auto last = std::upper_bound(first, differences.end(), *first + sameEnd);
            last - first > std::ssize(best))
            best = {first, last};
    }
    if (best.empty() || (best.size() == 1 && differences.size() > 1))
        return std::nullopt;
    return ClockOffset{medianOfCopy(best), best.back() - best.front()};
}

/// For each rank, the ranks whose clocks are known against its own.
using ClockEdges = std::vector<std::vector<std::pair<std::size_t, ClockOffset>>>;

/// `calls` has an entry for each member of the group.
void pairGroup(std::span<const RankPtr> ranks, const JobGroup& group, std::span<const CallsByName> calls,
               Pairing& pairing, ClockEdges& edges)
{
    assert(!calls.empty() && calls.size() == group.members.size());
    const std::size_t first = group.members.front();
    const std::vector<CollectiveRecord>& ofFirst = ranks[first]->collectives;
    std::map<std::size_t, PairedCall> byFirstsCall;
    for (std::size_t member = 1; member < group.members.size(); ++member) {
        const std::size_t rank = group.members[member];
        const std::vector<CollectiveRecord>& ofRank = ranks[rank]->collectives;
        std::vector<std::pair<std::size_t, std::size_t>> pairs;
        std::vector<Nanos> differences;
        for (const auto& [name, own] : calls[member]) {
            const auto theirs = calls.front().find(name);
            if (theirs == calls.front().end() || theirs->second.size() != own.size())
                continue;
            for (std::size_t call = 0; call < own.size(); ++call) {
                pairs.emplace_back(theirs->second[call], own[call]);
                if (ofRank[own[call]].isSampled)
                    differences.push_back(ofRank[own[call]].range().end -
                                          ofFirst[theirs->second[call]].range().end);
            }
        }
        const std::optional<ClockOffset> clock = agreedOffset(differences);
        if (!clock)
            continue;
        edges[first].emplace_back(rank, *clock);
        edges[rank].emplace_back(first, ClockOffset{-clock->offset, clock->spread});
        for (const auto& [firstsCall, ownCall] : pairs) {
            const TimeRange theirs = ofFirst[firstsCall].range();
            const TimeRange own = ofRank[ownCall].range().shifted(-clock->offset);
            if (!own.overlaps(theirs) || std::abs(own.end - theirs.end) >
                                             std::max(sameEnd, std::min(own.length(), theirs.length()) / 10))
                continue;
            std::vector<PairedCall::Member>& members = byFirstsCall[firstsCall].members;
            if (members.empty())
                members.push_back({first, firstsCall, theirs});
            members.push_back({rank, ownCall, own});
        }
    }
    for (auto& [index, call] : byFirstsCall) {
        call.isWhole = group.isWhole && call.members.size() == group.members.size();
        pairing.calls.push_back(std::move(call));
    }
}

} // namespace

Pairing pairCollectives(std::span<const RankPtr> ranks, const JobGroups& groups)
{
    Pairing pairing{std::vector<std::optional<ClockOffset>>(ranks.size())};
    if (ranks.size() < 2)
        return pairing;
    std::vector<std::vector<CallsByName>> calls(groups.all.size());
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        for (const std::size_t group : groups.ofRank[rank])
            calls[group].emplace_back();
        for (std::size_t index = 0; index < ranks[rank]->collectives.size(); ++index) {
            if (const CollectiveRecord& record = ranks[rank]->collectives[index];
                record.start && endsTogether(record.kind, ranks[rank]->device.vendor))
                calls[groups.ofRank[rank][record.group]].back()[record.nameHash].push_back(index);
        }
    }
    ClockEdges edges(ranks.size());
    for (std::size_t group = 0; group < groups.all.size(); ++group)
        pairGroup(ranks, groups.all[group], calls[group], pairing, edges);

    if (!edges.front().empty())
        pairing.clocks.front() = ClockOffset();
    for (std::deque<std::size_t> reached{0}; !reached.empty(); reached.pop_front()) {
        for (const auto& [rank, step] : edges[reached.front()]) {
            if (pairing.clocks[rank])
                continue;
            const ClockOffset from = *pairing.clocks[reached.front()];
            pairing.clocks[rank] = ClockOffset{std::clamp(from.offset + step.offset, -latestTime, latestTime),
                                               from.spread + step.spread};
            reached.push_back(rank);
        }
    }
    return pairing;
}

std::vector<PairedCall::Member> partnersOf(std::span<const RankPtr> ranks, const JobGroups& groups,
                                           const Pairing& pairing, std::size_t rank, std::size_t record)
{
    const auto isIt = [&](const PairedCall::Member& member) {
        return member.rank == rank && member.exchange == record;
    };
    for (const PairedCall& call : pairing.calls) {
        if (std::ranges::any_of(call.members, isIt))
            return call.members;
    }
    const CollectiveRecord& own = ranks[rank]->collectives[record];
    if (!isPointToPoint(own.kind) || !own.start || !pairing.clocks[rank])
        return {};
    const std::size_t group = groups.ofRank[rank][own.group];
    const TimeRange range = own.range();
    std::vector<PairedCall::Member> members{{rank, record, range}};
    for (const std::size_t other : groups.all[group].members) {
        if (other == rank || !pairing.clocks[other])
            continue;
        const std::vector<CollectiveRecord>& theirs = ranks[other]->collectives;
        std::optional<PairedCall::Member> nearest;
        for (std::size_t index = 0; index < theirs.size(); ++index) {
            const CollectiveRecord& call = theirs[index];
            if (groups.ofRank[other][call.group] != group || !isPointToPoint(call.kind) || !call.start ||
                (call.kind == own.kind && own.kind != CollectiveKind::SendReceive))
                continue;
            const TimeRange aligned =
                call.range().shifted(pairing.clocks[rank]->offset - pairing.clocks[other]->offset);
            const Nanos limit = nearest ? std::abs(nearest->range.end - range.end) : sameEnd;
            if (aligned.overlaps(range) && std::abs(aligned.end - range.end) <= limit)
                nearest = {other, index, aligned};
        }
        if (nearest)
            members.push_back(*nearest);
    }
    return members.size() > 1 ? members : std::vector<PairedCall::Member>();
}

} // namespace npuscope
