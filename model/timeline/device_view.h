#pragma once

#include "timeline/device_lanes.h"

#include <atomic>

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

/// A device, or a capture with none, as the window shows it. Safe to share between threads.
class DeviceView {
public:
    DeviceView(CapturePtr ofCapture, FiguresPtr ofDevice, std::shared_ptr<TrackLanes> tracks)
        : capture(std::move(ofCapture)), figures(std::move(ofDevice)), m_tracks(std::move(tracks))
    {
    }

    const CapturePtr capture;
    /// Null for a capture with no device.
    const FiguresPtr figures;

    /// The first call builds them, which takes a pass over all events. The UI thread asks `hasLanes` first.
    const DeviceLanes& lanes(const Progress& progress = {}) const;
    bool hasLanes() const { return m_hasLanes; }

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
    /// Throws `MessageError` if they were left in a file that has changed or gone.
    std::vector<Argument> argumentsOf(EventRef event) const;
    /// What fits in a box: an op's type, a slice's name.
    StringId labelOf(EventRef event) const;

private:
    const std::shared_ptr<TrackLanes> m_tracks;
    mutable std::mutex m_building;
    mutable DeviceLanes m_lanes;
    mutable std::atomic<bool> m_hasLanes = false;
};

using ViewPtr = std::shared_ptr<const DeviceView>;

/// Gives a view for each of the capture's `devices`. A capture with none gets one view of its own.
std::vector<ViewPtr> viewsOf(const CapturePtr& capture, std::span<const FiguresPtr> devices);

} // namespace npuscope
