#include "charts/bar_list.h"

#include "style/text.h"
#include "style/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace npuscope {

BarList::BarList(const QString& name, int rowHeight) : m_rowHeight(rowHeight)
{
    setAccessibleName(name);
    setMouseTracking(true);
}

void BarList::setClickable()
{
    m_clickable = true;
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
}

void BarList::setBars(std::vector<Bar> bars)
{
    m_bars = std::move(bars);
    m_current.reset();
    const QFontMetrics metrics(uiFont(13, QFont::DemiBold));
    const auto room = [&](const QString& text) {
        return text.isEmpty() ? 0 : metrics.horizontalAdvance(text) + 14;
    };
    m_titleWidth = m_valueWidth = 0;
    m_lowest = 0;
    m_highest = 1e-9;
    for (const Bar& bar : m_bars) {
        m_titleWidth = std::max(m_titleWidth, room(bar.title));
        m_valueWidth = std::max(m_valueWidth, room(bar.value));
        for (const Piece& piece : bar.pieces) {
            m_lowest = std::min({m_lowest, piece.from, piece.to});
            m_highest = std::max({m_highest, piece.from, piece.to});
        }
    }
    updateGeometry();
    update();
}

void BarList::setCurrent(std::optional<int> bar)
{
    m_current = bar;
    update();
}

QSize BarList::sizeHint() const
{
    return {300, static_cast<int>(m_bars.size()) * m_rowHeight};
}

QSize BarList::minimumSizeHint() const
{
    return {160, m_bars.size() == 1 ? m_rowHeight : static_cast<int>(m_bars.size()) * 19};
}

QRect BarList::rowRect(int bar) const
{
    const int each = std::min(m_rowHeight, height() / std::max(1, static_cast<int>(m_bars.size())));
    return {0, bar * each, width(), each};
}

QRectF BarList::trackOf(int bar) const
{
    const QRect line = rowRect(bar);
    const int inset = m_bars.size() == 1 && !m_diverges ? 0 : line.height() / (m_diverges ? 4 : 6);
    if (m_diverges)
        return line.adjusted(titleWidth() + m_valueWidth + 4, inset, -4, -inset);
    return line.adjusted(titleWidth(), inset, -m_valueWidth, -inset);
}

std::optional<std::size_t> BarList::nearestPiece(int bar, double x) const
{
    const std::vector<Piece>& pieces = m_bars[bar].pieces;
    const auto nearest = std::ranges::min_element(pieces, {}, [&](const Piece& piece) {
        const QRectF box = pieceRect(bar, piece);
        return std::max(box.left() - x, x - box.right());
    });
    if (nearest == pieces.end())
        return std::nullopt;
    return nearest - pieces.begin();
}

QRectF BarList::pieceRect(int bar, const Piece& piece) const
{
    const QRectF track = trackOf(bar);
    const double pixelsOfOne = track.width() / (m_highest - m_lowest);
    const double left = (std::min(piece.from, piece.to) - m_lowest) * pixelsOfOne;
    const double length = std::max(1.5, std::abs(piece.to - piece.from) * pixelsOfOne - (m_diverges ? 0 : 1.5));
    return {track.left() + std::min(left, track.width() - length), track.top(), length, track.height()};
}

std::optional<int> BarList::barAt(const QPoint& point) const
{
    const int bar = point.y() / std::max(1, rowRect(0).height());
    return rect().contains(point) && bar < std::ssize(m_bars) ? std::optional(bar) : std::nullopt;
}

void BarList::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int index = 0; index < std::ssize(m_bars); ++index) {
        const Bar& bar = m_bars[index];
        const QRect line = rowRect(index);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().selected);
        if (index == m_current)
            painter.drawRoundedRect(line, 4, 4);
        for (const Piece& piece : bar.pieces) {
            painter.setBrush(piece.colour);
            painter.drawRoundedRect(pieceRect(index, piece), 2.5, 2.5);
        }
        if (m_diverges)
            painter.fillRect(QRectF(std::round(pieceRect(index, {}).left()), line.top(), 1, line.height()),
                             theme().of(Colour::IdleDark));
        painter.setFont(uiFont(12));
        for (const Piece& piece : bar.pieces) {
            const QRectF room = pieceRect(index, piece).adjusted(6, -2, -2, 2);
            painter.setPen(inkOn(piece.colour));
            painter.drawText(room, Qt::AlignVCenter,
                             firstThatFits(painter.fontMetrics(), piece.labels, room.width()));
        }
        painter.setPen(theme().text);
        painter.setFont(uiFont(13, bar.strong ? QFont::DemiBold : QFont::Normal));
        painter.drawText(line.adjusted(4, 0, 0, 0), Qt::AlignVCenter,
                         elidedName(painter.fontMetrics(), bar.title, titleWidth() - 10));
        if (bar.valueColour) {
            painter.setPen(*bar.valueColour);
            painter.setFont(uiFont(13, QFont::DemiBold));
        }
        const int right = m_diverges ? titleWidth() + m_valueWidth - 8 : width() - 4;
        painter.drawText(QRect(0, line.top(), right, line.height()), Qt::AlignVCenter | Qt::AlignRight,
                         bar.value);
    }
}

void BarList::mouseMoveEvent(QMouseEvent* event)
{
    QString tip;
    if (const std::optional<int> bar = barAt(event->pos())) {
        if (const std::optional<std::size_t> piece = nearestPiece(*bar, event->position().x()))
            tip = m_bars[*bar].pieces[*piece].tip;
    }
    QToolTip::showText(event->globalPosition().toPoint(), tip, this);
}

void BarList::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<int> bar = barAt(event->pos());
    if (!bar || event->button() != Qt::LeftButton)
        return;
    if (m_clickable) {
        setCurrent(bar);
        emit activated(*bar);
    } else if (const std::optional<std::size_t> piece = nearestPiece(*bar, event->position().x())) {
        emit pieceClicked(*bar, *piece);
    }
}

void BarList::keyPressEvent(QKeyEvent* event)
{
    const bool isDown = event->key() == Qt::Key_Down;
    if ((isDown || event->key() == Qt::Key_Up) && !m_bars.empty())
        setCurrent(
            std::clamp(m_current.value_or(-1) + (isDown ? 1 : -1), 0, static_cast<int>(m_bars.size()) - 1));
    else if (m_current &&
             (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space))
        emit activated(*m_current);
    else
        QWidget::keyPressEvent(event);
}

} // namespace npuscope
