#pragma once

#include "device/device_figures.h"
#include "host/thread_roles.h"
#include "timeline/layer_bands.h"

#include <mutex>

namespace npuscope {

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

/// The events of a device and of its host, indexed for drawing.
struct DeviceLanes {
    std::vector<LaneEntry> byUnit;
    std::vector<LaneEntry> byStream;
    /// Memory, the threads of the host, the other tasks of the device, counters.
    std::vector<LaneGroup> groups;
    /// The bands are null unless layers were inferred on a timeline.
    std::shared_ptr<const LayerBands> phases;
    std::shared_ptr<const LayerBands> parts;
    /// When each unit had an op running.
    PerUnit<Coverage> unitBusy;
};

/// The lanes of a capture's tracks, which its devices share. They are built on first need.
class TrackLanes {
public:
    struct OfTrack {
        std::shared_ptr<const Lane> whole;
        /// This is null for a track with no frames of libraries.
        std::shared_ptr<const Lane> withoutLibraryFrames;
        ThreadRole role = ThreadRole::Unknown;
    };

    const std::vector<OfTrack>& of(const Capture& capture, const Progress& progress);

private:
    std::mutex m_mutex;
    std::optional<std::vector<OfTrack>> m_tracks;
};

/// `figures` is null for a capture with no device.
DeviceLanes buildLanes(const Capture& capture, const DeviceFigures* figures, TrackLanes& tracks,
                       const Progress& progress);

} // namespace npuscope
