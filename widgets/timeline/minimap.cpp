#include "timeline/minimap.h"

#include "style/theme.h"

#include <QPainter>
#include <QScopedValueRollback>

namespace npuscope {

Minimap::Minimap()
{
    setAccessibleName(tr("Minimap"));
    setToolTip(tr("The whole run. Click or drag to move the view."));
    setCursor(Qt::PointingHandCursor);
    setFixedHeight(24);
    setMinimumWidth(120);
}

void Minimap::setView(ViewPtr view)
{
    m_view = std::move(view);
    setVisibleRange(m_view->openingRange());
}

void Minimap::setVisibleRange(TimeRange range)
{
    m_visible = range;
    // Compiling can dwarf the steps, so it shows only while the view is outside them.
    if (const TimeRange steps = m_view->openingRange(); !m_isDragged)
        m_whole = steps.overlapWith(range) * 2 >= range.length() ? steps : m_view->extent();
    m_whole.end = std::max(m_whole.end, m_whole.start + 1);
    update();
}

void Minimap::paintEvent(QPaintEvent*)
{
    if (!m_view)
        return;
    QPainter painter(this);
    painter.fillRect(rect(), theme().page);
    if (const FiguresPtr& figures = m_view->figures) {
        const int bins = std::max(1, width() / 2);
        for (const auto& [time, colour] :
             {std::pair(&figures->activity.busy(), theme().idle),
              {&figures->activity.core(), mixed(theme().card, theme().core(figures->device->vendor), 0.6)}}) {
            for (int x = 0; const float share : time->shares(m_whole, bins)) {
                const int tall =
                    share > 0 ? std::max(1, qRound(std::min(share, 1.0F) * static_cast<float>(height() - 2)))
                              : 0;
                painter.fillRect(x, height() - tall, 2, tall, colour);
                x += 2;
            }
        }
    }
    const auto xOf = [&](Nanos time) {
        return std::clamp(shareOf(time - m_whole.start, m_whole.length()), 0.0, 1.0) * (width() - 4);
    };
    const QRectF frame(xOf(m_visible.start) + 0.5, 0.5, xOf(m_visible.end) - xOf(m_visible.start) + 3,
                       height() - 1);
    QColor tint = theme().accent;
    painter.setPen(tint);
    tint.setAlpha(26);
    painter.setBrush(tint);
    painter.drawRect(frame);
}

void Minimap::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_view || !event->buttons().testFlag(Qt::LeftButton))
        return;
    // The scale stays as it is under the pointer.
    const QScopedValueRollback dragging(m_isDragged, true);
    emit timeChosen(m_whole.start + std::llround(std::clamp(event->position().x() / width(), 0.0, 1.0) *
                                                 static_cast<double>(m_whole.length())));
}

} // namespace npuscope
