#pragma once

#include "timeline/timeline_view.h"

#include <QElapsedTimer>
#include <QTimer>

class QKeyEvent;
class QMouseEvent;
class QWheelEvent;

namespace npuscope {

/// The mouse and keys of a timeline, as users know them from Perfetto and MindStudio Insight.
class TimelineInput : public QObject {
    Q_OBJECT

public:
    /// Becomes a child of `view`.
    explicit TimelineInput(TimelineView& view);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Undecided, Range, Pan, Zoom };

    const TimelineScene& scene() const { return m_view.scene(); }
    bool onViewportEvent(QEvent& event);
    void onMouseMove(const QMouseEvent& event);
    void onMouseRelease(const QMouseEvent& event);
    void onClick(QPointF point);
    bool onWheel(const QWheelEvent& event);
    void zoomAtPointer(double factor);
    void showMenu(const TimelineRow* row, std::optional<SideEvent> event, QPoint globalPoint);

    bool onKeyPress(const QKeyEvent& event);
    /// Moves for the keys that are held, by what `milliseconds` of holding them are worth.
    void glide(double milliseconds);
    void choose(std::optional<SideEvent> event);
    void chooseNeighbour(int offset);
    void chooseAboveOrBelow(int direction);
    void followLink(bool back);

    TimelineView& m_view;
    std::optional<QPointF> m_pointerAt;
    Drag m_drag = Drag::None;
    QPointF m_pressedAt;
    Nanos m_pressedTime = 0;
    /// A pause in scrolling starts a new entry of the zoom history.
    QElapsedTimer m_sinceGesture;

    QSet<int> m_heldKeys;
    QTimer m_frames;
    QElapsedTimer m_sinceFrame;
};

} // namespace npuscope
