#pragma once

#include "base/column.h"
#include "base/nanos.h"
#include "base/string_pool.h"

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
    /// These two are from the op's `Transfer`.
    std::optional<std::int64_t> movedBytes;
    std::optional<Nanos> transit;
};

/// Ranks that run collectives together.
struct ProcessGroup {
    std::string name;
    /// What the job uses it for, in the job's own words: "dp", "pp". May be empty.
    std::string role;
    /// Global ranks, in the group's order. Empty if they were not recorded.
    std::vector<int> ranks;

    bool operator==(const ProcessGroup&) const = default;
};

/// What the communication library reported for one collective.
struct Transfer {
    /// The name of its op.
    StringId name{};
    /// Moved over all links.
    std::optional<std::int64_t> bytes;
    /// Time in which data moved; the rest of the op is waiting.
    std::optional<Nanos> transit;
};

} // namespace npuscope
