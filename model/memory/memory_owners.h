#pragma once

#include "layers/call_tree.h"
#include "memory/memory_source.h"

namespace npuscope {

/// One allocation that is alive.
struct AliveAllocation : HeldMemory {
    PlaceName owner;
    MemoryPhase phase = MemoryPhase::Unknown;
    std::optional<Row> op;
    /// Whether it is held for under a millisecond, so that it is in the peak by its timing alone.
    bool isTemporary = false;
    /// Its node in the tree.
    std::uint32_t node = 0;
};

struct MemoryOwner {
    PlaceName name;
    std::int64_t bytes = 0;
    std::int64_t count = 0;
    std::int64_t temporaryBytes = 0;
    /// The index of its largest allocation in `MemoryOwners::alive`. A component has none.
    std::optional<std::size_t> largest{};
};

/// Who holds the memory at one moment.
struct MemoryOwners {
    OwnerKind by = OwnerKind::Operator;
    Nanos moment = 0;
    /// The rows and `olderBytes` add up to it exactly. By component, it is the memory of the whole process.
    std::int64_t bytes = 0;
    /// What no recorded allocation explains, since it predates the recording.
    std::int64_t olderBytes = 0;
    /// The name of those bytes. Where no allocation was recorded at all, they need not be older.
    PlaceName olderName{.unplaced = Unplaced::BeforeCapture};
    /// The largest comes first, in both lists.
    std::vector<MemoryOwner> rows;
    std::vector<AliveAllocation> alive;
    /// The owners with their callers, and below them the ops. Its times are bytes.
    CallTree tree;

    /// The phase of the latest allocation that has one. A loss is often computed outside any module, and has
    /// none.
    MemoryPhase phase() const;
};

/// `by` is a kind that the source records. With no moment it takes the peak. O(n) in the source's allocations.
MemoryOwners findOwners(const MemorySource& source, OwnerKind by, std::optional<Nanos> moment = {});

struct OwnerDifference {
    PlaceName name;
    std::array<std::int64_t, 2> bytes{};

    std::int64_t delta() const { return bytes[1] - bytes[0]; }
};

/// A row for each owner of either side, and one for what is older. They add up to the difference of the two,
/// and the largest change comes first.
std::vector<OwnerDifference> subtractOwners(const MemoryOwners& base, const MemoryOwners& other);

} // namespace npuscope
