#pragma once

#include "base/column.h"
#include "base/nanos.h"
#include "base/statistics.h"
#include "base/string_pool.h"
#include "store/rank_list.h"

#include <array>
#include <optional>

namespace npuscope {

/// Saved runs hold these numbers: add at the end only.
enum class CollectiveKind : std::uint8_t {
    Other,
    AllReduce,
    AllGather,
    ReduceScatter,
    AllToAll,
    Broadcast,
    Reduce,
    Gather,
    Scatter,
    Send,
    Receive,
    SendReceive,
    Barrier
};

constexpr bool isPointToPoint(CollectiveKind kind)
{
    return kind == CollectiveKind::Send || kind == CollectiveKind::Receive ||
           kind == CollectiveKind::SendReceive;
}

/// The spelling in JSON.
constexpr std::string_view keyOf(CollectiveKind kind)
{
    constexpr std::array<std::string_view, 13> keys{
        "other",  "all-reduce", "all-gather", "reduce-scatter", "all-to-all",   "broadcast", "reduce",
        "gather", "scatter",    "send",       "receive",        "send-receive", "barrier"};
    return keys[static_cast<std::size_t>(kind)];
}

/// An op that exchanges data with other ranks.
struct Collective {
    Row op = 0;
    CollectiveKind kind = CollectiveKind::Other;
    /// The `ProcessGroup::name`, even if the capture does not describe that group.
    StringId group{};
    /// The size of the message.
    std::optional<std::int64_t> bytes;
    /// The other end of a send or receive, as a global rank.
    std::optional<int> peer;
    /// `movedBytes`, `transit` and `linkTime` are what the communication library reported. The transit is the
    /// op's last part.
    std::optional<std::int64_t> movedBytes;
    std::optional<Nanos> transit;
    std::optional<Nanos> linkTime;
};

enum class GroupPurpose : std::uint8_t { Other, DataParallel, Pipeline };

/// Ranks that run collectives together.
struct ProcessGroup {
    std::string name;
    /// What the job uses it for, in the job's own words: "dp", "pp". May be empty.
    std::string role;
    /// Global ranks, in the group's order. Empty if they were not recorded.
    RankList ranks;
    /// Derived from the role, and not saved.
    GroupPurpose purpose = GroupPurpose::Other;

    bool operator==(const ProcessGroup&) const = default;
};

/// What went from one rank to another in a mean step, in one group's collectives of one kind.
struct Link {
    std::string group;
    /// The kind of collective, in the producer's words. Only links of one kind are compared.
    std::string kind;
    int source = 0;
    int target = 0;
    /// "HCCS", "RDMA"
    std::string transport;
    std::int64_t bytes = 0;
    Nanos time = 0;

    double bytesPerSecond() const { return shareOf(bytes, time) * 1e9; }
};

/// The time for which one collective waited for one peer. Waits for different peers run side by side.
struct PeerWait {
    Row op = 0;
    /// A global rank.
    int peer = 0;
    Nanos time = 0;
};

/// A step as the vendor's table sums it up.
struct ReportedStep {
    std::int64_t number = 0;
    Nanos computing = 0;
    Nanos exposed = 0;
    /// Communication beside compute.
    Nanos overlapped = 0;
    Nanos free = 0;
    /// The part of `exposed` that is in receives.
    Nanos receiving = 0;

    Nanos total() const { return computing + exposed + free; }
};

} // namespace npuscope
