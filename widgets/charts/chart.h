#pragma once

#include "charts/chart_spec.h"

#include <QWidget>

class QCustomPlot;
class QRubberBand;

namespace npuscope {

class Legend;

/// Every chart of the window. Drag or Ctrl+wheel zooms, a double click zooms out, hovering shows values,
/// and the context menu saves it. With the keyboard: + and − zoom, arrows pan, 0 resets, Enter clicks the
/// middle.
class Chart : public QWidget {
    Q_OBJECT

public:
    /// `name` is what a screen reader says.
    explicit Chart(const QString& name);

    void setSpec(ChartSpec spec);
    /// Tints that time range, if the chart has a place for it.
    void setMarkedRange(std::optional<TimeRange> range);
    ChartSpan view() const { return m_view; }
    void setView(ChartSpan view);
    /// Where `x` is drawn, in this widget.
    QPoint pointAt(double x) const;
    /// Saves a PDF if the name ends so, else a PNG. Returns why it failed, or empty text if it did not.
    QString save(const QString& path);

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent*) override { setView(m_spec.bounds); }
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    double xAt(const QPointF& point) const;
    double perPixel() const;
    void zoom(double about, double factor);
    void redraw();
    void askToSave(const QString& suffix);

    QCustomPlot* m_plot;
    Legend* m_legend;
    QRubberBand* m_band;
    ChartSpec m_spec;
    ChartSpan m_view;
    std::optional<TimeRange> m_marked;
    std::optional<QPoint> m_pressedAt;
};

} // namespace npuscope
