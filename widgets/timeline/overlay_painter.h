#pragma once

#include "timeline/timeline_scene.h"

class QPainter;

namespace npuscope {

/// What follows the pointer.
struct PointerState {
    std::optional<SideEvent> hovered;
    /// A drag that will zoom when it ends.
    std::optional<TimeRange> zoomBand;
};

/// Paints what changes without a change of zoom, on top of the lanes: critical path, range, marks, selection,
/// arrows.
void paintOverlay(QPainter& painter, const TimelineScene& scene, const PointerState& pointer);

} // namespace npuscope
