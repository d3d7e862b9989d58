#pragma once

#include "timeline/device_view.h"

#include <QWidget>

namespace npuscope {

/// A small bar for each step, above the timeline: the steps in view stand out, and a click opens one.
class StepStrip : public QWidget {
    Q_OBJECT

public:
    StepStrip();

    /// Hides itself unless several steps have a place in time.
    void setView(ViewPtr view);
    void setVisibleRange(TimeRange range);
    QRectF slotOf(std::size_t step) const;

signals:
    void stepChosen(std::size_t step);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::optional<std::size_t> stepUnder(double x) const;
    void choose(std::optional<std::size_t> step);

    ViewPtr m_view;
    TimeRange m_visible;
    /// The duration that fills the height.
    Nanos m_scale = 1;
    /// Covered steps get more room where they are few among many.
    std::vector<double> m_edges;
};

} // namespace npuscope
