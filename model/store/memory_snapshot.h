#pragma once

#include "store/track.h"

namespace npuscope {

/// The part of a training step in which memory was allocated. Saved runs hold these numbers: add at the end
/// only.
enum class MemoryPhase : std::uint8_t { Unknown, Forward, Backward, Optimizer };

/// Where in the program memory was allocated.
struct SnapshotStack {
    /// The frames of the model, innermost first, as indices in `MemorySnapshot::frames`. There may be none.
    std::vector<std::uint32_t> frames;
    MemoryPhase phase = MemoryPhase::Unknown;
};

/// A snapshot has no times. The numbers of its events take their place: they count from 1, and 0 is the state
/// before the first.
struct SnapshotBlock {
    /// The bytes that were asked for, before the allocator rounded them.
    std::int64_t bytes = 0;
    std::uint32_t from = 0;
    /// It is zero for a block that was in use at the end.
    std::uint32_t until = 0;
    /// The index in `MemorySnapshot::stacks`.
    std::uint32_t stack = 0;
};

/// An allocation that failed.
struct SnapshotShortage {
    std::uint32_t event = 0;
    std::int64_t askedBytes = 0;
    /// What the driver had left.
    std::int64_t freeBytes = 0;
    std::uint32_t stack = 0;
};

struct SnapshotDevice {
    int id = 0;
    std::uint32_t eventCount = 0;
    /// The samples are at the numbers of events, and the first is at zero.
    Counter requested;
    Counter reserved;
    /// The blocks are in order of allocation. Those from before the history are here only if they have a stack.
    std::vector<SnapshotBlock> blocks;
    /// The events that fit no block, and were left out.
    std::uint32_t unpairedEvents = 0;
    /// The last failure.
    std::optional<SnapshotShortage> shortage;

    // The rest is the state at the end.
    std::int64_t reservedBytes = 0;
    /// Segments with no block in use, which the allocator can give back.
    std::int64_t freeSegmentBytes = 0;
    /// The free bytes between blocks that are in use.
    std::int64_t fragmentedBytes = 0;
    std::int64_t largestFreeBlock = 0;
    bool hasExpandableSegments = false;
};

/// What PyTorch's allocator wrote of itself, on CUDA or on Ascend.
struct MemorySnapshot {
    std::string path;
    /// Whether anything shows that it is of torch_npu.
    bool isAscend = false;
    /// "model.py(17): forward"
    std::vector<std::string> frames;
    std::vector<SnapshotStack> stacks;
    /// Only the devices that used memory are here, by their ids. There is at least one.
    std::vector<SnapshotDevice> devices;
};

} // namespace npuscope
