#pragma once

#include "store/collective.h"
#include "store/digest.h"
#include "store/kernel_test.h"
#include "store/op_table.h"
#include "store/work.h"

#include <memory>

namespace npuscope {

/// What one forward pass of a serving engine works on. Saved runs hold these numbers: add at the end only.
enum class StepKind : std::uint8_t {
    /// A step of anything but a serving engine.
    Plain,
    Prefill,
    Decode,
    Mixed,
    /// A step of an engine whose marks do not tell prefill from decode.
    Serving
};

inline constexpr std::array servingKinds{StepKind::Prefill, StepKind::Decode, StepKind::Mixed,
                                         StepKind::Serving};

/// The spelling in JSON and on the command line; the catalogue words it under `kind.<key>`.
std::string_view keyOf(StepKind kind);
/// Returns `Plain` for a text that is no kind's key.
StepKind stepKindFromKey(std::string_view key);
Message nameOfKind(StepKind kind);

struct Step {
    std::int64_t number = 0;
    /// The start is unknown where an export kept only the length.
    std::optional<Nanos> start;
    Nanos duration = 0;
    /// Whether its ops were recorded. Marks often outlast the ops.
    bool covered = false;
    /// Marks inside the step, as offsets from its start.
    std::optional<Nanos> forwardStart;
    std::optional<Nanos> backwardEnd;
    /// Whether the step was found in the repeating ops, and not marked.
    bool inferred = false;
    /// For a step that the host marked: that mark. Start and duration are then where the device did its work.
    std::optional<TimeRange> hostMark;
    StepKind kind = StepKind::Plain;
    std::optional<std::int64_t> requests;
    std::optional<std::int64_t> tokens;

    /// The step must have a start.
    TimeRange range() const { return {*start, *start + duration}; }
};

struct Allocation {
    StringId owner{};
    std::int64_t bytes = 0;
    Nanos from = 0;
    /// The end is unknown if the allocation outlived the capture.
    std::optional<Nanos> until;
};

/// The name of the component that is the framework's own reserved memory.
inline constexpr std::string_view frameworkComponent = "framework";

struct DeviceMemory {
    /// Bytes, as the framework's allocator reports them.
    Counter allocated;
    Counter reserved;
    /// Bytes held by the whole process.
    Counter process;
    /// The maximum of `allocated` or, where that was not recorded, of `process`.
    std::optional<std::int64_t> peakBytes;
    std::optional<std::int64_t> capacityBytes;
    std::vector<Allocation> allocations;
    /// The bytes that each part of the runtime has reserved, under the part's name. One may be
    /// `frameworkComponent`.
    std::vector<Counter> components{};

    bool peakIsImpossible() const { return capacityBytes > 0 && peakBytes > capacityBytes; }
    bool peakIsOfProcess() const { return allocated.time.empty(); }
};

enum class Framework : std::uint8_t { Unknown, TensorFlow, PyTorch, MindSpore, Paddle };

enum class Vendor : std::uint8_t { Ascend, Gpu };

/// The small parts of a device: all but its ops and what belongs to them.
struct DeviceFacts {
    int id = 0;
    std::optional<int> rank;
    Vendor vendor = Vendor::Ascend;
    /// "Ascend 910", "Tesla V100-DGXS-32GB"; empty if not recorded.
    std::string name;
    Chip chip;
    /// Whether the device only stands for the steps of a log, and has no ops.
    bool isLog = false;
    /// The framework that drove the device, as far as the capture shows.
    Framework framework = Framework::Unknown;
    /// The steps are in time order.
    std::vector<Step> steps;
    /// The kind of step that the user asked the figures to be about; `Plain` if none.
    StepKind chosenKind = StepKind::Plain;
    /// The device's pipeline stage, counted from zero.
    std::optional<int> stage;
};

struct Device : DeviceFacts {
    OpTable ops;
    DeviceMemory memory;
    /// There is one collective for each op on `Unit::Communication`, in the order of the ops.
    std::vector<Collective> collectives;
    /// These links are between global ranks.
    std::vector<Link> links;
    /// The waits are in the order of the ops. They are derived from the slices, and not saved.
    std::vector<PeerWait> waits;
    /// The rows of the vendor's step table, for a rank that left only its step and communication tables.
    std::vector<ReportedStep> reportedSteps;
    /// A device has a digest if the collectives are the only ops that were kept.
    std::optional<Digest> digest;
    /// What `OpTable::work` refers to.
    std::vector<Work> works;

    /// Only a test of single kernels records these two. They are in the order of the ops.
    std::vector<CoreRun> coreRuns;
    std::vector<KernelLaunch> kernelLaunches;

    /// Whether the rows of `ops` are MindSpore's averages.
    bool opsAreAverages = false;
    /// The averages of a device that has other ops. Those are of many steps, so the two must not be added up.
    std::optional<OpTable> averagesBesideOps;

    /// Returns the mean time of each graph node in one step, as rows of totals. It is null unless MindSpore
    /// kept those in place of the AI Core's ops.
    const OpTable* averages() const
    {
        if (averagesBesideOps)
            return &*averagesBesideOps;
        return opsAreAverages ? &ops : nullptr;
    }
    /// Whether only collectives have a start. The time between its ops is then not known to be idle. It may
    /// still have the totals of the other ops.
    bool hasOnlyCollectives() const { return digest || !reportedSteps.empty(); }
    /// Returns null if the op's work is not known.
    const Work* workOf(Row op) const { return ops.work[op] == 0 ? nullptr : &works[ops.work[op] - 1]; }
    /// The share of `workOf(op)` that this op does.
    double shareOfWork(Row op) const { return 1 - ops.workOfOthers[op]; }
};

inline std::span<const CoreRun> coreRunsOf(const Device& device, Row op)
{
    return std::ranges::equal_range(device.coreRuns, op, {}, &CoreRun::op);
}

/// Marks as covered the steps in which an op starts. The ops are sorted.
void coverStepsWithOps(Device& device);
/// Applies `coverStepsWithOps` to a task log, which can stop in mid-step. The step in which it stops is not
/// covered, unless it is the last of all.
void coverLoggedSteps(Device& device);

/// "rank 1, device 1"
Message placeOf(const DeviceFacts& device);

} // namespace npuscope
