#include "frameworks/peers.h"

#include "base/parallel.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "io/numbers.h"

#include <map>
#include <tuple>

namespace npuscope {

namespace {

/// Turns positions in the groups of one device into global ranks.
class GroupPositions {
public:
    GroupPositions(const Capture& capture, const Device& device)
        : m_rank(device.rank),
          m_hasOneGroup(std::ranges::adjacent_find(device.collectives, std::not_equal_to(),
                                                   &Collective::group) == device.collectives.end())
    {
        for (const ProcessGroup& group : capture.groups) {
            if (!group.ranks.empty())
                m_groups.emplace(group.name, &group);
        }
    }

    /// `own` is how the same record numbers this rank.
    std::optional<int> rankAt(std::string_view group, int position, int own) const
    {
        const auto known = m_groups.find(group);
        // The one group of a data-parallel job is the whole job.
        if (known == m_groups.end())
            return m_hasOneGroup && own == m_rank ? std::optional(position) : std::nullopt;
        const RankList& ranks = known->second->ranks;
        if (own < std::ssize(ranks) && ranks[own] == m_rank)
            return position < std::ssize(ranks) ? std::optional(ranks[position]) : std::nullopt;
        return own == m_rank && ranks.positionOf(position) ? std::optional(position) : std::nullopt;
    }

private:
    std::optional<int> m_rank;
    bool m_hasOneGroup;
    std::map<std::string_view, const ProcessGroup*> m_groups;
};

void settleLinks(Capture& capture, Device& device, std::span<const Link> links, const GroupPositions& positions)
{
    for (Link link : links) {
        // A rank also lists links into itself.
        if (const std::optional<int> target = positions.rankAt(link.group, link.target, link.source)) {
            link.source = *device.rank;
            link.target = *target;
        } else if (const std::optional<int> source = positions.rankAt(link.group, link.source, link.target)) {
            link.source = *source;
            link.target = *device.rank;
        } else {
            continue;
        }
        capture.leastWorldSize =
            std::max({capture.leastWorldSize.value_or(0), link.source + 1, link.target + 1});
        device.links.push_back(std::move(link));
    }
}

/// Finds the collective that a piece of one belongs to.
class CollectivesByTime {
public:
    explicit CollectivesByTime(const Device& device) : m_device(device)
    {
        for (const Collective& collective : device.collectives) {
            if (device.ops.isTimed(collective.op))
                m_latestEnds.push_back(std::max(m_latestEnds.empty() ? -latestTime : m_latestEnds.back(),
                                                device.ops.range(collective.op).end));
        }
    }

    /// Null if there is none, or if those of several groups ran then.
    const Collective* holding(TimeRange piece) const
    {
        const Nanos middle = piece.start + piece.length() / 2;
        const Collective* found = nullptr;
        for (std::size_t index = std::ranges::upper_bound(m_latestEnds, middle) - m_latestEnds.begin();
             index < m_latestEnds.size() && m_device.ops.start[m_device.collectives[index].op] <= middle;
             ++index) {
            const Collective& collective = m_device.collectives[index];
            // The op's times and its pieces' are rounded apart.
            if (m_device.ops.range(collective.op).overlapWith(piece) < piece.length() - 1000 ||
                !m_device.ops.range(collective.op).contains(middle))
                continue;
            if (found && found->group != collective.group)
                return nullptr;
            found = &collective;
        }
        return found;
    }

private:
    const Device& m_device;
    std::vector<Nanos> m_latestEnds;
};

/// A wait for a notification from a peer.
struct NotifyWait {
    ArgsId args{};
    const Collective* collective = nullptr;
    TimeRange range;
    std::optional<int> peer{};
};

/// The waits are sorted by their arguments, so that each block of arguments is unpacked once.
std::vector<NotifyWait> notifyWaitsOf(const Capture& capture, const Device& device)
{
    const StringId name = capture.strings.find("Notify_Wait");
    if (name == StringId::None)
        return {};
    const CollectivesByTime collectives(device);
    std::vector<std::vector<NotifyWait>> ofTracks(capture.tracks.size());
    forEachInParallelIf(device.collectives.size() > 1000, ofTracks.size(), [&](std::size_t track) {
        if (capture.tracks[track].device != device.id)
            return;
        const SliceTable& slices = capture.tracks[track].slices;
        for (Row row = 0; row < slices.size(); ++row) {
            if (slices.name[row] != name || slices.duration[row] == 0)
                continue;
            if (const Collective* collective = collectives.holding(slices.range(row)))
                ofTracks[track].push_back({slices.args[row], collective, slices.range(row)});
        }
    });
    std::vector<NotifyWait> waits = concatenated(ofTracks);
    sortMostlySortedBy(waits, &NotifyWait::args);
    return waits;
}

void sumWaitsByPeer(const Capture& capture, Device& device, const GroupPositions& positions)
{
    constexpr std::size_t batch = 512;
    std::vector<NotifyWait> waits = notifyWaitsOf(capture, device);
    forEachInParallel((waits.size() + batch - 1) / batch, [&](std::size_t number) {
        ArgsCursor cursor(capture.args);
        for (NotifyWait& wait :
             std::span(waits).subspan(number * batch, std::min(batch, waits.size() - number * batch))) {
            const std::optional<int> own = parseIndex(cursor.rawValue(wait.args, "src rank"));
            const std::optional<int> other = parseIndex(cursor.rawValue(wait.args, "dst rank"));
            if (own && other && own != other)
                wait.peer = positions.rankAt(capture.strings[wait.collective->group], *other, *own);
        }
    });
    std::erase_if(waits, [](const NotifyWait& wait) { return !wait.peer; });
    std::ranges::sort(waits, {}, [](const NotifyWait& wait) {
        return std::tuple(wait.collective->op, *wait.peer, wait.range.start);
    });
    // Several planes can wait for one peer at once, which counts once.
    Nanos countedUntil = 0;
    for (const NotifyWait& wait : waits) {
        if (device.waits.empty() || device.waits.back().op != wait.collective->op ||
            device.waits.back().peer != wait.peer) {
            device.waits.push_back({wait.collective->op, *wait.peer});
            countedUntil = wait.range.start;
        }
        device.waits.back().time +=
            std::max<Nanos>(0, wait.range.end - std::max(countedUntil, wait.range.start));
        countedUntil = std::max(countedUntil, wait.range.end);
    }
}

} // namespace

void settleGroupPurposes(Capture& capture)
{
    // MindSpeed can send gradients between stages in a second group, `pp_new_stream`.
    static const Pattern pipeline("(?i)^(?:mesh_)?pp(?:_new_stream)?$|^pipeline");
    static const Pattern dataParallel(
        "(?i)^(?:(?:mesh|intra|inter|inner|partial|ep|expert)_)*(?:dp|data_parallel)(?:$|_)");
    for (ProcessGroup& group : capture.groups) {
        if (pipeline.isFoundIn(group.role))
            group.purpose = GroupPurpose::Pipeline;
        else if (dataParallel.isFoundIn(group.role))
            group.purpose = GroupPurpose::DataParallel;
    }
}

void findPeers(Capture& capture, Device& device, std::span<const Link> links)
{
    for (const ProcessGroup& group : capture.groups) {
        if (group.purpose != GroupPurpose::Pipeline || group.ranks.size() < 2 || device.stage)
            continue;
        if (const std::optional<std::size_t> own = group.ranks.positionOf(device.rank.value_or(-1)))
            device.stage = static_cast<int>(*own);
    }
    if (links.empty() && (device.collectives.empty() || capture.tracks.empty()))
        return;
    const GroupPositions positions(capture, device);
    settleLinks(capture, device, links, positions);
    sumWaitsByPeer(capture, device, positions);
}

} // namespace npuscope
