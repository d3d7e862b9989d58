#pragma once

#include <QWidget>

namespace npuscope {

/// Horizontal bars on one scale, each of coloured pieces: a step's parts, the ranks, a layer, the causes of a
/// difference.
class BarList : public QWidget {
    Q_OBJECT

public:
    struct Piece {
        double from = 0;
        double to = 0;
        QColor colour;
        QString tip;
        /// The first of these that fits is written on the piece.
        QStringList labels{};
    };

    struct Bar {
        QString title;
        QString value;
        std::vector<Piece> pieces;
        bool strong = false;
        /// Without one, the value has the colour of text.
        std::optional<QColor> valueColour{};
    };

    /// `name` is what a screen reader says. Rows shrink from `rowHeight` to fit, down to a readable least.
    BarList(const QString& name, int rowHeight);

    void setBars(std::vector<Bar> bars);
    const std::vector<Bar>& bars() const { return m_bars; }
    /// Makes the bars react to a click, and to the arrow keys and Enter.
    void setClickable();
    /// Makes the bars go both ways from a line at zero, with each value right after its title.
    void setDiverging() { m_diverges = true; }
    void setCurrent(std::optional<int> bar);
    QRect rowRect(int bar) const;
    QRectF pieceRect(int bar, const Piece& piece) const;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    void activated(int bar);
    void pieceClicked(int bar, std::size_t piece);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// The part of a row in which its pieces lie.
    QRectF trackOf(int bar) const;
    std::optional<std::size_t> nearestPiece(int bar, double x) const;
    std::optional<int> barAt(const QPoint& point) const;
    int titleWidth() const { return std::min(m_titleWidth, width() / 2); }

    std::vector<Bar> m_bars;
    int m_rowHeight;
    int m_titleWidth = 0;
    int m_valueWidth = 0;
    double m_lowest = 0;
    double m_highest = 1;
    bool m_diverges = false;
    bool m_clickable = false;
    std::optional<int> m_current;
};

} // namespace npuscope
