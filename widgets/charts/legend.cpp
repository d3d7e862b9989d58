#include "charts/legend.h"

#include "style/text.h"
#include "style/theme.h"

#include <QPainter>

namespace npuscope {
namespace {

constexpr int legendLine = 18;
constexpr int legendSwatch = 14;

} // namespace

Legend::Legend()
{
    setFont(uiFont(12));
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void Legend::setEntries(std::vector<LegendEntry> entries)
{
    m_entries = std::move(entries);
    fitHeight();
    setVisible(!m_entries.empty());
    update();
}

std::vector<QRect> Legend::places() const
{
    std::vector<QRect> places;
    QPoint next;
    for (const LegendEntry& entry : m_entries) {
        const int needed = std::min(width(), legendSwatch + fontMetrics().horizontalAdvance(entry.title) + 2);
        if (next.x() > 0 && next.x() + needed > width())
            next = {0, next.y() + legendLine};
        places.emplace_back(next, QSize(needed, legendLine));
        next.rx() += needed + 14;
    }
    return places;
}

void Legend::fitHeight()
{
    setFixedHeight(m_entries.empty() ? 0 : places().back().bottom() + 1);
}

void Legend::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const std::vector<QRect> rects = places();
    for (std::size_t index = 0; index < rects.size(); ++index) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(m_entries[index].colour);
        painter.drawRoundedRect(QRectF(rects[index].left(), rects[index].top() + 4.5, 9, 9), 2, 2);
        painter.setPen(theme().text);
        const QRect text = rects[index].adjusted(legendSwatch, 0, 0, 0);
        painter.drawText(text, Qt::AlignVCenter,
                         elidedName(fontMetrics(), m_entries[index].title, text.width()));
    }
}

} // namespace npuscope
