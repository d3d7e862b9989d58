#include "pages/cut_line_cover.h"

#include "style/theme.h"

#include <QAbstractButton>
#include <QEvent>
#include <QLabel>
#include <QPainter>

namespace npuscope {

namespace {

/// This is enough for a row of two lines.
constexpr int tallestCutLine = 48;

} // namespace

CutLineCover::CutLineCover(QScrollArea& scroller) : QWidget(&scroller), m_scroller(scroller)
{
    setAttribute(Qt::WA_TransparentForMouseEvents);
    scroller.viewport()->installEventFilter(this);
}

bool CutLineCover::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Resize) {
        const QRect viewport = m_scroller.viewport()->geometry();
        setGeometry(viewport.left(), viewport.bottom() + 1 - tallestCutLine, viewport.width(), tallestCutLine);
    }
    return QWidget::eventFilter(watched, event);
}

int CutLineCover::hiddenHeight() const
{
    const QWidget* viewport = m_scroller.viewport();
    int hidden = 0;
    for (const QWidget* part : viewport->findChildren<QWidget*>()) {
        const int shown = viewport->height() - part->mapTo(viewport, QPoint()).y();
        if (!part->isVisible() || shown <= 0 || shown >= part->height())
            continue;
        if (qobject_cast<const QLabel*>(part))
            hidden = std::max(hidden, shown % part->fontMetrics().lineSpacing());
        else if (qobject_cast<const QAbstractButton*>(part) && shown <= tallestCutLine)
            hidden = std::max(hidden, shown);
    }
    return hidden;
}

void CutLineCover::paintEvent(QPaintEvent*)
{
    const int hidden = hiddenHeight();
    QPainter(this).fillRect(0, height() - hidden, width(), hidden, theme().card);
}

} // namespace npuscope
