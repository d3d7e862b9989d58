#pragma once

#include "layers/call_paths.h"
#include "memory/memory_source.h"

namespace npuscope {

/// A line, or an op where no stacks were recorded, that keeps memory from all through the recording.
struct GrowingOwner {
    PlaceName name;
    /// What it still holds at the end.
    std::int64_t bytes = 0;
    std::int64_t count = 0;
};

struct MemoryGrowth {
    /// Whether the recording is long enough to tell.
    bool isChecked = false;
    /// The largest comes first.
    std::vector<GrowingOwner> owners;
    /// For a profile whose memory rises from each steady step to the next: how many steps those are, and the
    /// mean rise.
    std::int64_t steps = 0;
    std::int64_t bytesPerStep = 0;

    bool grows() const { return steps > 0 || !owners.empty(); }
};

/// In a snapshot, a line grows if it never frees a block, and blocks from each third of the history survive,
/// from more than one forward pass. In a profile, memory must rise over three steps or more, and an owner grows
/// if allocations from each step survive. O(n).
MemoryGrowth findGrowth(const MemorySource& source);

/// Whether the growth is worth acting on first. A list of losses grows too, by a few bytes.
bool isLargeGrowth(const MemoryGrowth& growth, const MemorySource& source);

/// "model.py(11): keep keeps growing: …" or, with no owner, how much memory rises in a step.
Message describe(const MemoryGrowth& growth);

} // namespace npuscope
