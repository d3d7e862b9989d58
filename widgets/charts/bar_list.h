#pragma once

#include <QWidget>

namespace npuscope {

/// Horizontal bars on one scale, each of coloured pieces: a step's parts, the ranks, a waterfall.
class BarList : public QWidget {
    Q_OBJECT

public:
    struct Piece {
        double from = 0;
        double to = 0;
        QColor colour;
        QString tip;
    };

    struct Bar {
        QString title;
        QString value;
        std::vector<Piece> pieces;
        bool strong = false;
    };

    /// `name` is what a screen reader says. Rows shrink from `rowHeight` to fit, down to a readable least.
    BarList(const QString& name, int rowHeight);

    void setBars(std::vector<Bar> bars);
    const std::vector<Bar>& bars() const { return m_bars; }
    /// Makes the bars react to a click, and to the arrow keys and Enter.
    void setClickable();
    void setCurrent(std::optional<int> bar);
    QRect rowRect(int bar) const;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    void activated(int bar);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF pieceRect(int bar, const Piece& piece) const;
    std::optional<int> barAt(const QPoint& point) const;
    int titleWidth() const { return std::min(m_titleWidth, width() / 2); }

    std::vector<Bar> m_bars;
    int m_rowHeight;
    int m_titleWidth = 0;
    int m_valueWidth = 0;
    double m_scale = 1;
    bool m_clickable = false;
    std::optional<int> m_current;
};

} // namespace npuscope
