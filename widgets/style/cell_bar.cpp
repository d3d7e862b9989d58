#include "style/cell_bar.h"

#include "style/theme.h"

namespace npuscope {

void drawCellBar(QPainter& painter, const QRect& cell, double share, const QColor& colour)
{
    constexpr int margin = 4;
    QRectF track = cell.adjusted(margin, margin, -margin, -margin - 1);
    track.setLeft(std::max(track.left(), track.right() - cellBarWidth));
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(mixed(theme().card, theme().grid, 0.7));
    painter.drawRoundedRect(track, 3, 3);
    if (share > 0) {
        track.setWidth(std::max(2.0, std::min(share, 1.0) * track.width()));
        painter.setBrush(mixed(theme().card, colour, 0.42));
        painter.drawRoundedRect(track, 3, 3);
    }
    painter.restore();
}

} // namespace npuscope
