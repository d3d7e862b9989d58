#pragma once

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QWheelEvent>
#include <QWidget>

#include <functional>
#include <vector>

namespace npuscope {

/// A grid of coloured cells, few of which need be filled. It shows their texts where there is room. Ctrl and
/// the wheel, or + and −, zoom; a drag pans.
class HeatMap : public QWidget {
    Q_OBJECT

public:
    struct Spot {
        int row = 0;
        int column = 0;
        /// The strength is from 0 to 1. Where cells fall on one pixel, the strongest shows.
        double strength = 0;
        /// The caller's own number for it.
        std::size_t item = 0;
    };
    struct Content {
        QStringList rowTitles;
        QStringList columnTitles;
        std::vector<Spot> spots;
        QColor colour;
        /// `text` and `tip` are called with a `Spot::item`.
        std::function<QString(std::size_t)> text;
        std::function<QString(std::size_t)> tip;
    };

    /// `name` is what a screen reader says.
    explicit HeatMap(const QString& name);

    void setContent(Content content);
    const Content& content() const { return m_content; }
    QRectF rectOf(const Spot& spot) const;

signals:
    void activated(std::size_t item);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF plot() const;
    QSizeF cellSize() const;
    const Spot* spotAt(QPointF point) const;
    void zoom(double factor, QPointF around);
    void panTo(QPointF origin);
    void paintTitles(QPainter& painter) const;

    Content m_content;
    int m_titleWidth = 0;
    double m_zoom = 1;
    /// The column and row at the top left corner of the plot.
    QPointF m_origin;
    QPointF m_pressedAt;
    QPointF m_originAtPress;
};

} // namespace npuscope
