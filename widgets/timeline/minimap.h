#pragma once

#include "timeline/device_view.h"

#include <QMouseEvent>
#include <QWidget>

namespace npuscope {

/// How busy the device is over the run, with a frame around what the timeline shows. A click or a drag moves
/// that.
class Minimap : public QWidget {
    Q_OBJECT
public:
    Minimap();
    void setView(ViewPtr view);
    void setVisibleRange(TimeRange range);

signals:
    void timeChosen(npuscope::Nanos time);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    ViewPtr m_view;
    /// The time that the whole width stands for.
    TimeRange m_whole{0, 1};
    TimeRange m_visible;
    bool m_isDragged = false;
};

} // namespace npuscope
