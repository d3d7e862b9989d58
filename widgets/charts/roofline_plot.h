#pragma once

#include <QColor>
#include <QMouseEvent>
#include <QWidget>

#include <vector>

class QCustomPlot;

namespace npuscope {

/// Rate against FLOP a byte, both logarithmic, under the roofs of the chip.
class RooflinePlot : public QWidget {
    Q_OBJECT
public:
    struct Point {
        /// The point's row in the caller's list.
        std::size_t row = 0;
        double intensity = 0;
        double flopsPerSecond = 0;
        /// The point's share of the time of all points, which sets its size.
        double share = 0;
        QColor colour;
        QString tip;
    };

    struct Roof {
        double flopsPerSecond = 0;
        QString label;
    };

    RooflinePlot();

    /// The points come largest first. `bytesPerSecond` is zero if it is not known.
    void setPoints(std::vector<Point> points, const std::vector<Roof>& roofs, double bytesPerSecond,
                   const QString& memoryLabel);
    /// Rings the point of that row, if it has one.
    void setCurrentRow(std::size_t row);
    /// Where the point of that row is drawn, in this widget.
    QPoint placeOfRow(std::size_t row) const;

signals:
    void activated(std::size_t row);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    const Point* pointAt(const QPoint& place) const;
    void setAxes(const std::vector<Roof>& roofs, double bytesPerSecond);
    void addRoofs(const std::vector<Roof>& roofs, double bytesPerSecond, const QString& memoryLabel);

    QCustomPlot* m_plot;
    std::vector<Point> m_points;
};

} // namespace npuscope
