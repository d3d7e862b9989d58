#include "comparing/layer_strips.h"

#include "style/text.h"
#include "style/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace npuscope {

LayerStrips::LayerStrips()
{
    setAccessibleName(tr("The layers of both runs"));
    setMouseTracking(true);
    setFixedHeight(50);
}

void LayerStrips::setSides(std::vector<Side> sides)
{
    m_sides = std::move(sides);
    // The strips start where the bars of a `BarList` with these titles do.
    const QFontMetrics metrics(uiFont(13, QFont::DemiBold));
    m_titleWidth = 0;
    for (const Side& side : m_sides)
        m_titleWidth = std::max(m_titleWidth, metrics.horizontalAdvance(side.name) + 14);
    setVisible(!m_sides.empty());
    update();
}

void LayerStrips::setChosen(Phase phase, std::optional<int> number)
{
    m_phase = phase;
    m_number = number;
    update();
}

BandsInBox LayerStrips::stripOf(std::size_t side) const
{
    const Nanos longest = std::max(m_sides[0].length, m_sides[1].length);
    const TimeRange range = m_sides[side].range;
    const int room = width() - m_titleWidth - 4;
    const int each = height() / 2;
    return {*m_sides[side].view, BandKind::Parts, range,
            QRect(m_titleWidth, static_cast<int>(side) * each + 2,
                  qRound(room * shareOf(m_sides[side].length, longest)), each - 4)};
}

void LayerStrips::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    for (std::size_t side = 0; side < m_sides.size(); ++side) {
        const BandsInBox strip = stripOf(side);
        painter.fillRect(strip.box, theme().grid);
        strip.paint(painter, [&, &map = layersOf(*strip.view.figures)](const Layer& layer) {
            return m_number && (layer.number != m_number || map.passes[layer.pass].phase != m_phase);
        });
        painter.setFont(uiFont(13));
        painter.setPen(theme().text);
        painter.drawText(QRect(4, strip.box.top(), m_titleWidth, strip.box.height()), Qt::AlignVCenter,
                         m_sides[side].name);
    }
}

void LayerStrips::mouseMoveEvent(QMouseEvent* event)
{
    if (m_sides.empty())
        return;
    const BandsInBox strip = stripOf(sideAt(event->position().y()));
    const std::optional<Row> band = strip.bandAt(event->position().x());
    setCursor(band ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QString tip;
    if (band)
        tip = strip.tipOf(*band);
    else if (strip.box.contains(event->pos()))
        tip = toolTipText(tr("Idle, or outside the layers"));
    QToolTip::showText(event->globalPosition().toPoint(), tip, this);
}

void LayerStrips::mouseReleaseEvent(QMouseEvent* event)
{
    if (m_sides.empty() || event->button() != Qt::LeftButton)
        return;
    const std::size_t side = sideAt(event->position().y());
    const BandsInBox strip = stripOf(side);
    if (const std::optional<Row> band = strip.bandAt(event->position().x()))
        emit layerClicked(side, *strip.layerOf(*band));
}

} // namespace npuscope
