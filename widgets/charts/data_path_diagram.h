#pragma once

#include "store/kernel_test.h"

#include <QWidget>

namespace npuscope {

/// The memories and units of an AI Core as boxes, and the traffic between them as arrows with their rates.
class DataPathDiagram : public QWidget {
    Q_OBJECT

public:
    using Traffic = std::array<PathTraffic, dataPathKeys.size()>;

    explicit DataPathDiagram(const QString& name);

    void setTraffic(const Traffic& traffic);
    /// Whether any path that the diagram can draw was recorded.
    bool hasArrows() const { return !m_arrows.empty(); }
    /// Where the rate of a path is written. It is empty for a path that is not drawn.
    QRectF labelRect(DataPath path) const;

    QSize minimumSizeHint() const override;

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Box {
        QString title;
        QRectF rect;
        QColor colour;
    };

    struct Arrow {
        DataPath path;
        /// The head is at the last point.
        QPolygonF line;
        /// The middle of the label.
        QPointF label;
    };

    const PathTraffic& trafficOn(DataPath path) const { return m_traffic[indexOf(path)]; }
    bool isAnyKnown(std::initializer_list<DataPath> paths) const;
    /// The middle of one of the five columns of boxes.
    double columnX(int column) const;
    QRectF addBox(const char* title, int column, double top, double bottom, const QColor& colour);
    /// The label stands above the longest stretch of the line, or below it.
    void addArrow(DataPath path, const QPolygonF& line, bool hasLabelBelow = false);
    void addBothWays(DataPath there, DataPath back, const QRectF& left, const QRectF& right, double y);
    /// Returns the box of L0C.
    QRectF layOutCube(const QRectF& gm, double top, double bottom);
    void layOutVector(const QRectF& gm, const std::optional<QRectF>& l0c, double top, double bottom);
    void layOut();

    QString labelOf(DataPath path) const;
    QString toolTipOf(DataPath path) const;
    void drawArrow(QPainter& painter, const Arrow& arrow, double fastest) const;

    Traffic m_traffic{};
    std::vector<Box> m_boxes;
    std::vector<Arrow> m_arrows;
};

} // namespace npuscope
