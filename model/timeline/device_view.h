#pragma once

#include "device/device_figures.h"
#include "timeline/layer_bands.h"

namespace npuscope {

/// An op of the viewed device, or a slice of its capture.
struct EventRef {
    /// The track of a slice. An op has none.
    std::optional<std::uint32_t> track;
    Row row = 0;

    static EventRef op(Row row) { return {std::nullopt, row}; }
    static EventRef slice(SliceRef ref) { return {ref.track, ref.row}; }
    bool isOp() const { return !track; }
    bool operator==(const EventRef&) const = default;
};

/// One row of the timeline: ops, slices or a counter.
struct LaneEntry {
    Message title;
    std::shared_ptr<const Lane> lane;
    /// The track of its slices; nothing for ops.
    std::optional<std::uint32_t> track;
    const Counter* counter = nullptr;
    /// The top of the counter's scale.
    double highest = 0;
    /// Whether the counter never changes.
    bool isFlat = false;
    /// The same lane without the Python frames of libraries; null if it has none.
    std::shared_ptr<const LaneEntry> withoutLibraryFrames{};
};

struct LaneGroup {
    Message title;
    std::vector<LaneEntry> entries;
    /// Set for groups that few users look at first.
    bool startsFolded = false;
};

/// A device, or a capture with none, indexed for viewing. Immutable.
struct DeviceView {
    CapturePtr capture;
    /// Null for a capture with no device.
    FiguresPtr figures;
    std::vector<LaneEntry> byUnit;
    std::vector<LaneEntry> byStream;
    /// Memory, the threads of the host, the other tasks of the device, counters.
    std::vector<LaneGroup> groups;
    /// The bands are null unless layers were inferred on a timeline.
    std::shared_ptr<const LayerBands> phases;
    std::shared_ptr<const LayerBands> parts;
    /// When each unit had an op running.
    PerUnit<Coverage> unitBusy;

    /// Call it only if `figures` is set.
    const OpTable& ops() const { return figures->device->ops; }
    const std::vector<Step>& steps() const { return figures ? figures->device->steps : capture->hostSteps; }
    TimeRange extent() const { return capture->extent.value_or(TimeRange{}); }
    /// The covered steps, else the ops, else everything.
    TimeRange openingRange() const;

    /// The stretch around `time` in which no op runs. Before the first op and after the last, it ends where
    /// the steps with ops do. Call it only if `figures` is set.
    std::optional<TimeRange> gapAround(Nanos time) const;

    TimeRange rangeOf(EventRef event) const;
    std::string_view nameOf(EventRef event) const;
    /// What fits in a box: an op's type, a slice's name.
    StringId labelOf(EventRef event) const;
};

using ViewPtr = std::shared_ptr<const DeviceView>;

/// Builds a view for each of the capture's `devices`. A capture with none gets one view of its own.
std::vector<ViewPtr> buildViews(const CapturePtr& capture, std::span<const FiguresPtr> devices,
                                const Progress& progress);

} // namespace npuscope
