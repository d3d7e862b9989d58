#pragma once

#include "timeline/lane_painter.h"
#include "timeline/overlay_painter.h"

#include <QAbstractScrollArea>
#include <QBasicTimer>

namespace npuscope {

/// The lanes of one run, or of several runs or ranks on one axis. `TimelineInput` turns the user's gestures
/// into calls of this.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    TimelineView();

    const TimelineScene& scene() const { return m_scene; }
    /// `opening` is in ruler time. Marks, range and zoom history are cleared.
    void setSides(std::vector<TimelineSide> sides, TimeRange opening);
    /// Replaces all sides but the first, and leaves the view as it is.
    void setFurtherSides(const std::vector<TimelineSide>& sides);
    void setShades(std::size_t side, ShadesPtr shades);
    void setHighlight(std::size_t side, HighlightPtr highlight);
    void setPath(std::shared_ptr<const LitPath> path);
    void setPointer(const PointerState& pointer);
    void changeRows(const std::function<void(TimelineRows&)>& change);
    /// With `isJump`, Backspace returns to where it was.
    void move(const std::function<void(Viewport&)>& change, bool isJump = false);

    /// The event chosen last; each side keeps a selection of its own.
    std::optional<SideEvent> selection() const;
    void select(std::optional<SideEvent> event);
    void setRange(std::optional<TimeRange> range);
    /// The selected event's time, else the range.
    std::optional<TimeRange> selectedTime() const;
    /// Brings the selected event into view, zooming only if it is too small or too large to see.
    void revealSelection();
    /// Scrolls up or down until the event's lane is in sight. It stays so through a change of size, until the
    /// user scrolls.
    void scrollTo(SideEvent event);
    void setMarks(std::vector<TimeMark> marks);
    /// A mark that has a note is not removed. Its note is opened instead.
    void toggleMark(TimeRange range);
    /// Takes on the zoom and the marks, in ruler time.
    void restore(const KeptTimeline& kept);
    /// Lays the lanes out as if they also had this much room, which a panel covers for now.
    void setCoveredHeight(int height);
    /// Shifts the second side so that the two selections start, or end, together.
    void alignSelections(bool atEnds);

    /// Whether anything answers `likeRequested`.
    bool findsLikes() const;
    /// Whether anything answers `noteRequested`.
    bool takesNotes() const;

signals:
    /// A drag began, on a lane of the host or not.
    void rangeStarted(bool isOnHost);
    void likeRequested(npuscope::EventRef event);
    void selectionChanged();
    void rangeChanged();
    void viewMoved();
    void marksChanged();
    void noteRequested(npuscope::TimeRange range);
    /// The user clicked where the first side's device runs nothing. The gap is in the capture's time.
    void gapChosen(npuscope::TimeRange gap);
    void rowsChanged();
    void searchRequested();
    /// `direction` is +1 or −1.
    void hitRequested(int direction);
    void detailsToggled();
    void cleared();

protected:
    void paintEvent(QPaintEvent* event) override;
    void timerEvent(QTimerEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    void followSides();
    void invalidate();
    void layOutRows();
    void findFlows();
    TimeRange boundsOfSides() const;

    TimelineScene m_scene;
    PointerState m_pointer;
    LanePainter m_painter;
    QBasicTimer m_atRest;
    /// The image is null when the lanes must be painted again.
    const QImage* m_lanes = nullptr;
    std::size_t m_activeSide = 0;
    int m_coveredHeight = 0;
    std::optional<SideEvent> m_keptInSight;
};

} // namespace npuscope
