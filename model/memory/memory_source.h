#pragma once

#include "device/device_figures.h"
#include "memory/memory_use.h"
#include "store/attachments.h"

namespace npuscope {

/// What the rows of a table of memory stand for.
enum class OwnerKind : std::uint8_t {
    Operator,
    /// The class of the innermost module.
    Module,
    /// The innermost frame of the model.
    Line,
    /// The phase and the part of the inferred layers.
    Layer,
    Phase,
    /// The parts of the runtime, which make up the whole process.
    Component,
    Allocation
};
inline constexpr std::array allOwnerKinds{OwnerKind::Operator,  OwnerKind::Module, OwnerKind::Line,
                                          OwnerKind::Layer,     OwnerKind::Phase,  OwnerKind::Component,
                                          OwnerKind::Allocation};

/// The spelling of `--by`.
std::string_view keyOf(OwnerKind kind);

/// One allocation of either kind of source.
struct HeldMemory {
    std::int64_t bytes = 0;
    Nanos from = 0;
    /// The end is unknown if it outlived the recording.
    std::optional<Nanos> until;

    bool isAliveAt(Nanos moment) const { return from <= moment && (!until || *until > moment); }
};

/// The memory of one device, as a profile or a snapshot has it. In a snapshot, the numbers of events take the
/// place of times. It points into its figures or its snapshot, which must outlive it.
class MemorySource {
public:
    /// The device has `Capability::Memory`, and its ops.
    explicit MemorySource(const DeviceFigures& figures) : m_figures(&figures) {}
    MemorySource(const MemorySnapshot& snapshot, const SnapshotDevice& device)
        : m_snapshot(&snapshot), m_device(&device)
    {
    }

    // Each is null for the other kind of source.
    const DeviceFigures* figures() const { return m_figures; }
    const MemorySnapshot* snapshot() const { return m_snapshot; }
    const SnapshotDevice* snapshotDevice() const { return m_device; }

    /// What the curve counts: "allocated", "requested" or, where the framework recorded nothing, "process".
    std::string_view measure() const;
    /// It has at least one sample.
    const Counter& curve() const;
    const Counter& reserved() const
    {
        return m_device ? m_device->reserved : m_figures->device->memory.reserved;
    }
    CounterPeak peak() const { return peakOf(curve()).value(); }
    /// The moment that is shown as zero.
    Nanos origin() const
    {
        return m_figures ? m_figures->device.capture->extent.value_or(TimeRange()).start : 0;
    }

    std::size_t allocationCount() const;
    HeldMemory allocation(std::size_t index) const;
    /// The indices of the allocations that are alive then. O(n).
    std::vector<std::size_t> aliveAt(Nanos moment) const;

    /// The kinds of owner that it records, with the best first. There may be none.
    std::vector<OwnerKind> ownerKinds() const;
    bool records(OwnerKind kind) const { return std::ranges::count(ownerKinds(), kind) > 0; }
    /// The finest kind of owner that names a place in the code.
    OwnerKind lineElseOperator() const
    {
        return records(OwnerKind::Line) ? OwnerKind::Line : OwnerKind::Operator;
    }

    bool operator==(const MemorySource&) const = default;

private:
    const DeviceFigures* m_figures = nullptr;
    const MemorySnapshot* m_snapshot = nullptr;
    const SnapshotDevice* m_device = nullptr;
};

/// Whether the figures have a curve of memory. A digest has only its peak.
bool hasMemoryCurve(const DeviceFigures& figures);

/// Each device of each snapshot. Those that ran out of memory come first, then those with the higher peak.
std::vector<MemorySource> sourcesOfSnapshots(const Attachments& attachments);

} // namespace npuscope
