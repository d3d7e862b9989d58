#pragma once

#include "timeline/timeline_scene.h"

namespace npuscope {

class TimelineTips {
    Q_DECLARE_TR_FUNCTIONS(TimelineTips)

public:
    /// The tool tip for whatever lies under a point; empty for nothing.
    static QString at(const TimelineScene& scene, QPointF point);
    static QString ofStep(const Step& step);
    /// All about an event, to copy.
    static QString asText(const DeviceView& view, EventRef event);
    /// Opens a list of the timeline's keys.
    static void showKeys(QWidget* parent);

private:
    static QString ofEvent(const DeviceView& view, EventRef event);
};

} // namespace npuscope
