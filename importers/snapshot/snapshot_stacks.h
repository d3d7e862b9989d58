#pragma once

#include "snapshot/snapshot_records.h"
#include "store/memory_snapshot.h"

namespace npuscope {

/// Adds a snapshot's stacks as they are first needed, each with only the frames of the model and with its
/// phase.
class SnapshotStacks {
public:
    SnapshotStacks(const SnapshotRecords& records, MemorySnapshot& snapshot);

    /// The index in `MemorySnapshot::stacks`.
    std::uint32_t indexOf(SnapshotRecords::FrameList list);
    /// Whether any frame so far was in torch_npu.
    bool namesTorchNpu() const { return m_namesTorchNpu; }

private:
    struct KnownFrame {
        /// The index in `MemorySnapshot::frames`. Only a frame of the model has one.
        std::optional<std::uint32_t> ofModel;
        MemoryPhase phase = MemoryPhase::Unknown;
    };

    const KnownFrame& knownFrame(std::uint32_t frame);

    const SnapshotRecords& m_records;
    MemorySnapshot& m_snapshot;
    std::vector<std::optional<KnownFrame>> m_frames;
    std::vector<std::optional<std::uint32_t>> m_stacks;
    bool m_namesTorchNpu = false;
};

} // namespace npuscope
