#pragma once

#include "store/marks.h"
#include "timeline/band_painter.h"
#include "timeline/timeline_rows.h"
#include "timeline/viewport.h"

#include <QRect>

namespace npuscope {

struct LitPath;

/// An event of one side.
struct SideEvent {
    std::size_t side = 0;
    EventRef event;

    bool operator==(const SideEvent&) const = default;
};

/// All that a timeline shows, and where each thing lies in its widget. Ranges and marks are in ruler time.
struct TimelineScene {
    static constexpr int rulerHeight = 24;

    std::vector<TimelineSide> sides;
    TimelineRows rows;
    Viewport viewport;
    QSize size;
    int scroll = 0;
    std::optional<TimeRange> range;
    std::vector<TimeMark> marks;
    /// The flows around the selection, each from the call that launches to what is launched.
    std::vector<std::pair<SideEvent, SideEvent>> flows;
    /// The critical path of the first side, while it is lit.
    std::shared_ptr<const LitPath> path;

    int titleWidth() const { return std::clamp(size.width() / 6, 150, 190); }
    int plotWidth() const { return std::max(1, size.width() - titleWidth()); }
    /// The position is clamped to a little beyond the widget, so that it is safe to draw with.
    double xOf(Nanos time) const
    {
        return titleWidth() + std::clamp(viewport.xOf(time, plotWidth()), -1e5, 1e5);
    }
    Nanos timeAt(double x) const
    {
        return viewport.timeAt(std::clamp<double>(x - titleWidth(), 0, plotWidth()), plotWidth());
    }
    /// The capture's times that are on screen.
    TimeRange visibleOf(std::size_t side) const { return viewport.range().shifted(sides[side].origin); }
    /// The event's range in the time of the ruler.
    TimeRange rangeOf(SideEvent event) const
    {
        return sides[event.side].view->rangeOf(event.event).shifted(-sides[event.side].origin);
    }

    /// Pinned rows stay put while they leave room for others.
    int fixedHeight() const { return rows.pinnedHeight() * 3 < size.height() * 2 ? rows.pinnedHeight() : 0; }
    int topOf(const TimelineRow& row) const
    {
        return rulerHeight + row.y - (row.y < fixedHeight() ? 0 : scroll);
    }
    /// The part of the widget in which the row may draw.
    QRect clipOf(const TimelineRow& row) const;
    /// Returns nothing if the event is folded away or hidden.
    std::optional<QRectF> boxOf(SideEvent event) const;

    /// Returns nothing unless the row is one of phases or layers.
    std::optional<BandsInBox> bandsOf(const TimelineRow& row) const;

    const TimelineRow* rowAt(int y) const;
    std::optional<SideEvent> eventAt(QPointF point) const;
    /// The mark under a point of the ruler, or null.
    const TimeMark* markAt(QPointF point) const;
    /// The time between two ops that lies under a point of a lane of ops, in the capture's time.
    std::optional<TimeRange> gapAt(QPointF point) const;
    /// The index of the step under a point of a row of steps.
    std::optional<std::size_t> stepAt(QPointF point) const;
};

} // namespace npuscope
