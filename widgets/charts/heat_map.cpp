#include "charts/heat_map.h"

#include "style/theme.h"

#include <QTextDocument>
#include <cmath>

namespace npuscope {

namespace {

constexpr int columnTitlesHeight = 20;
constexpr double tallestCell = 30;
constexpr double widestCell = 90;

} // namespace

HeatMap::HeatMap(const QString& name)
{
    setAccessibleName(name);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setFont(uiFont(11));
}

void HeatMap::setContent(Content content)
{
    m_content = std::move(content);
    std::ranges::stable_sort(m_content.spots, {}, &Spot::strength);
    m_titleWidth =
        m_content.rowTitles.empty()
            ? 0
            : fontMetrics().horizontalAdvance(std::ranges::max(m_content.rowTitles, {}, &QString::size)) + 16;
    m_zoom = 1;
    m_origin = {};
    constexpr double tallest = 270;
    setFixedHeight(
        columnTitlesHeight +
        static_cast<int>(std::min(tallest, tallestCell * static_cast<double>(m_content.rowTitles.size()))));
    update();
}

QRectF HeatMap::plot() const
{
    return QRectF(rect()).adjusted(m_titleWidth, columnTitlesHeight, 0, 0);
}

QSizeF HeatMap::cellSize() const
{
    const auto fitted = [this](double room, qsizetype count, double most) {
        return std::min(most,
                        std::max(room, 1.0) / static_cast<double>(std::max<qsizetype>(count, 1)) * m_zoom);
    };
    return {fitted(plot().width(), m_content.columnTitles.size(), widestCell),
            fitted(plot().height(), m_content.rowTitles.size(), tallestCell)};
}

QRectF HeatMap::rectOf(const Spot& spot) const
{
    const QSizeF cell = cellSize();
    return {plot().topLeft() +
                QPointF((spot.column - m_origin.x()) * cell.width(), (spot.row - m_origin.y()) * cell.height()),
            cell.expandedTo({2, 2})};
}

const HeatMap::Spot* HeatMap::spotAt(QPointF point) const
{
    const auto found = std::find_if(m_content.spots.rbegin(), m_content.spots.rend(),
                                    [&](const Spot& spot) { return rectOf(spot).contains(point); });
    return found == m_content.spots.rend() || !plot().contains(point) ? nullptr : &*found;
}

void HeatMap::panTo(QPointF origin)
{
    const auto kept = [](double first, qsizetype count, double shown) {
        return std::clamp(first, 0.0, std::max(0.0, static_cast<double>(count) - shown));
    };
    m_origin = {kept(origin.x(), m_content.columnTitles.size(), plot().width() / cellSize().width()),
                kept(origin.y(), m_content.rowTitles.size(), plot().height() / cellSize().height())};
    update();
}

void HeatMap::zoom(double factor, QPointF around)
{
    const QPointF offset = around - plot().topLeft();
    const auto inCells = [&] {
        return QPointF(offset.x() / cellSize().width(), offset.y() / cellSize().height());
    };
    const QPointF anchor = m_origin + inCells();
    if (factor < 1 || cellSize() != QSizeF(widestCell, tallestCell))
        m_zoom = std::max(1.0, m_zoom * factor);
    panTo(anchor - inCells());
}

void HeatMap::paintTitles(QPainter& painter) const
{
    const QSizeF cell = cellSize();
    painter.setPen(theme().muted);
    const int rowStride = static_cast<int>(std::ceil(15 / cell.height()));
    for (int row = 0; row < m_content.rowTitles.size(); row += rowStride) {
        if (const double middle = rectOf({.row = row}).center().y();
            middle >= plot().top() && middle < height() - 4)
            painter.drawText(QRectF(0, middle - 8, m_titleWidth, 16), Qt::AlignVCenter,
                             m_content.rowTitles[row]);
    }
    const int widest =
        m_content.columnTitles.empty() ? 1 : fontMetrics().horizontalAdvance(m_content.columnTitles.back()) + 8;
    for (int column = 0; column < m_content.columnTitles.size();
         column += static_cast<int>(std::ceil(widest / cell.width()))) {
        if (const double middle = rectOf({.column = column}).center().x();
            middle >= plot().left() && middle + widest / 2.0 - 4 <= width())
            painter.drawText(QRectF(middle - 40, 0, 80, columnTitlesHeight - 2), Qt::AlignCenter,
                             m_content.columnTitles[column]);
    }
}

void HeatMap::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintTitles(painter);
    const QRectF area = plot();
    painter.setClipRect(area);
    const QSizeF cell = cellSize();
    const double gap = std::min(cell.width(), cell.height()) >= 7 ? 1 : 0;
    for (const Spot& spot : m_content.spots) {
        const QRectF box = rectOf(spot).adjusted(0, 0, -gap, -gap);
        if (!box.intersects(area))
            continue;
        const QColor colour =
            mixed(theme().card, m_content.colour, 0.14 + 0.86 * std::clamp(spot.strength, 0.0, 1.0));
        painter.fillRect(box, colour);
        if (box.height() < 13 || box.width() < 24)
            continue;
        painter.setPen(inkOn(colour));
        if (const QString text = m_content.text(spot.item);
            fontMetrics().horizontalAdvance(text) < box.width() - 2)
            painter.drawText(box, Qt::AlignCenter, text);
    }
}

void HeatMap::wheelEvent(QWheelEvent* event)
{
    event->setAccepted(event->modifiers().testFlag(Qt::ControlModifier));
    if (event->isAccepted())
        zoom(std::pow(1.5, event->angleDelta().y() / 120.0), event->position());
}

void HeatMap::keyPressEvent(QKeyEvent* event)
{
    const QPointF across(plot().width() / cellSize().width() / 4, 0);
    const QPointF down(0, plot().height() / cellSize().height() / 4);
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: zoom(1.5, plot().center()); break;
    case Qt::Key_Minus: zoom(1 / 1.5, plot().center()); break;
    case Qt::Key_Left: panTo(m_origin - across); break;
    case Qt::Key_Right: panTo(m_origin + across); break;
    case Qt::Key_Up: panTo(m_origin - down); break;
    case Qt::Key_Down: panTo(m_origin + down); break;
    default: QWidget::keyPressEvent(event);
    }
}

void HeatMap::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = event->position();
    m_originAtPress = m_origin;
}

void HeatMap::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton)) {
        const QPointF moved = event->position() - m_pressedAt;
        panTo(m_originAtPress - QPointF(moved.x() / cellSize().width(), moved.y() / cellSize().height()));
        return;
    }
    const Spot* spot = spotAt(event->position());
    setToolTip(spot ? Qt::convertFromPlainText(m_content.tip(spot->item), Qt::WhiteSpacePre) : QString());
}

void HeatMap::mouseReleaseEvent(QMouseEvent* event)
{
    if (const Spot* spot = spotAt(event->position());
        spot && event->button() == Qt::LeftButton && (event->position() - m_pressedAt).manhattanLength() < 4)
        emit activated(spot->item);
}

} // namespace npuscope
