#pragma once

#include "base/progress.h"
#include "device/active_span.h"
#include "device/budget.h"
#include "device/efficiency.h"
#include "device/kernel_figures.h"
#include "host/host_outline.h"
#include "ops/activity.h"
#include "ops/chip_peak.h"
#include "ops/families.h"
#include "ops/peaks.h"
#include "steps/step_times.h"
#include "store/capabilities.h"
#include "store/capture.h"

namespace npuscope {

struct LayerMap;

struct Tally {
    std::int64_t count = 0;
    Nanos time = 0;

    void add(Nanos duration)
    {
        ++count;
        time += duration;
    }
    void add(const OpTable& ops, Row row)
    {
        count += ops.callsOf(row);
        time += ops.duration[row];
    }
    Tally& operator+=(const Tally& other)
    {
        count += other.count;
        time += other.time;
        return *this;
    }
    bool operator==(const Tally&) const = default;
};

struct TypeTally {
    std::string type;
    Tally tally;
    bool isCollective = false;
};

/// The figures of one device that still hold once its ops are dropped.
struct DeviceTotals {
    Capabilities capabilities;
    Tally total;
    PerUnit<Tally> units{};
    /// The ops that exchange data with other ranks, on any unit. Much of their time is waiting.
    Tally collectiveOps;
    /// The op types are sorted by falling time, then by name.
    std::vector<TypeTally> types;
    /// First start to last end of the ops; unknown if none has a start, or only collectives were kept.
    std::optional<TimeRange> span;
    /// The time in which any op runs.
    Nanos busy = 0;

    StepTimes steps;
    /// The parts of each step. They are unknown where the step is not covered.
    std::vector<std::optional<Parts>> stepParts;
    /// The steady covered steps, else the span.
    std::vector<TimeRange> windowRanges;
    /// The middle half of those steps, in time order, whose mean is the typical step; else the span.
    std::vector<TimeRange> typicalRanges;
    /// Whether the window is made of steps.
    bool perStep = false;
    /// The parts of the typical step, which add up to it; without covered steps, of the span.
    std::optional<Parts> typicalParts;
    std::optional<Peaks> peaks;
    /// The budget refines `typicalParts`. It is unknown without them, and where some ops could not be read.
    std::optional<Budget> budget;
    ChipPeak chipPeak;
    std::optional<StepEfficiency> efficiency;
    std::optional<ActiveSpan> activeSpan;
    /// It is null unless the device is that of a kernel test, and then has at least one kernel.
    KernelsPtr kernels;

    bool has(Capability capability) const { return capabilities.has(capability); }
    /// What sums over `typicalRanges` are divided by.
    std::int64_t typicalStepCount() const { return perStep ? std::ssize(typicalRanges) : 1; }
};

/// The figures of one device that every page and command starts from. O(n) to compute.
struct DeviceFigures : DeviceTotals {
    DeviceFigures(DeviceRef source, const Progress& progress);

    DeviceRef device;
    Activity activity;
    HostOutline host;
    /// Whether the launches have Python stacks, traced or recorded.
    bool hasStacks = false;
    /// The family of each op.
    std::vector<Family> families;
    /// The framework ops that are regions of compiled code, and so say nothing of their kernels.
    std::vector<StringId> compiledRegions;
    /// `layersOf` fills these on first need, and nothing else may use them.
    mutable std::once_flag layersAreInferred;
    mutable std::shared_ptr<const LayerMap> layers;

    /// What to call an op in a sentence: its type or, since a GPU's kernel names are hard to read, the
    /// framework's op.
    StringId labelOf(Row op) const;
    /// Whether the op runs on a core and is not a collective.
    bool computesOnCore(Row op) const
    {
        return isCore(device->ops.unit[op]) && families[op] != Family::Communication;
    }
    /// Visits the ops that start in `typicalRanges` or, without steps, all ops.
    template <class Visit>
    void forEachTypicalOp(const Visit& visit) const
    {
        const OpTable& ops = device->ops;
        if (!perStep) {
            for (Row row = 0; row < ops.size(); ++row)
                visit(row);
            return;
        }
        for (const TimeRange step : typicalRanges) {
            for (Row row = ops.firstFrom(step.start), last = ops.firstFrom(step.end); row < last; ++row)
                visit(row);
        }
    }

    /// The utilization peaks of any coverage of this device, such as one unit's. The device must have a window.
    Peaks peaksOf(const Coverage& some) const
    {
        return findPeaks(some, *window(), perStep ? steps.typical : std::nullopt);
    }
    double shareOfWindow(const Coverage& some) const;
    /// First start to last end of the window.
    std::optional<TimeRange> window() const;
    /// First start to last end of the covered steps, else the span: where a view opens.
    std::optional<TimeRange> coveredRange() const;
};

using FiguresPtr = std::shared_ptr<const DeviceFigures>;

inline bool isLog(const DeviceFigures& figures)
{
    return figures.device->isLog;
}

} // namespace npuscope
