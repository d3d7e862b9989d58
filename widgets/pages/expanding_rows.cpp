#include "pages/expanding_rows.h"

#include "style/text.h"
#include "style/theme.h"

#include <QBrush>
#include <QPainter>
#include <QPolygonF>
#include <QResizeEvent>
#include <QStringLiteral>
#include <QTimer>

namespace npuscope {

ExpandingRow::ExpandingRow(Content content) : m_content(std::move(content))
{
    setCheckable(true);
    // A single ampersand would be taken for a shortcut.
    setText(QString(m_content.title).replace(u'&', QStringLiteral("&&")));
    setAccessibleDescription(QStringList{m_content.value, m_content.share, m_content.remark}.join(u' '));
    setToolTip(toolTipText(m_content.title, {m_content.remark}));
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void ExpandingRow::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QPen(theme().accent) : Qt::NoPen);
    painter.setBrush(isChecked() || underMouse() ? QBrush(theme().page) : Qt::NoBrush);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    painter.setPen(QPen(theme().muted, 1.3));
    painter.drawPolyline((isChecked() ? QPolygonF({{-3.5, -1.5}, {0, 2}, {3.5, -1.5}})
                                      : QPolygonF({{-1.5, -3.5}, {2, 0}, {-1.5, 3.5}}))
                             .translated(11, height() / 2.0));

    int x = 24;
    const auto write = [&](const QString& words, int room, const QColor& colour, QFont::Weight weight,
                           Qt::Alignment alignment) {
        painter.setFont(uiFont(13, weight));
        painter.setPen(colour);
        painter.drawText(QRect(x, 0, room, height()), static_cast<int>(alignment | Qt::AlignVCenter),
                         painter.fontMetrics().elidedText(words, Qt::ElideRight, room));
        x += room;
    };
    const auto fill = [&](const QRectF& box) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(m_content.colour);
        painter.drawRoundedRect(box, 2.5, 2.5);
    };
    const QFont::Weight weight = isChecked() ? QFont::DemiBold : QFont::Normal;

    if (m_content.bar) {
        write(m_content.title, std::min(232, width() / 3), theme().text, weight, Qt::AlignLeft);
        const int track = width() / 4;
        fill({x + m_content.bar->first * (track - 2), 6, std::max(2.0, m_content.bar->second * (track - 2)),
              height() - 12.0});
        x += track;
        write(m_content.value, 70, theme().text, QFont::DemiBold, Qt::AlignRight);
        write(m_content.share, 52, theme().muted, QFont::Normal, Qt::AlignRight);
    } else {
        fill({x + 0.0, height() / 2.0 - 4.5, 9, 9});
        x += 16;
        const int valueWidth = m_content.value.isEmpty() ? 0 : 150;
        write(m_content.title,
              m_content.remark.isEmpty()
                  ? width() - x - valueWidth - 8
                  : QFontMetrics(uiFont(13, QFont::DemiBold)).horizontalAdvance(m_content.title) + 2,
              theme().text, weight, Qt::AlignLeft);
        write(m_content.value, valueWidth, theme().text, QFont::DemiBold, Qt::AlignRight);
    }
    x += 18;
    // An open row says it in full.
    if (!isChecked())
        write(m_content.remark, std::max(0, width() - x - 6),
              m_content.isRemarkQuiet ? theme().muted : theme().text, QFont::Normal, Qt::AlignLeft);
}

ExpandingRows::ExpandingRows(const QString& name, int mostHeight) : CardScroller(name), m_mostHeight(mostHeight)
{
    clear();
}

void ExpandingRows::clear()
{
    m_lines = column({}, 0);
    setContent(widgetOf(column({m_lines, nullptr}, 0)));
    setVisible(m_mostHeight == 0);
}

ExpandingRow* ExpandingRows::add(ExpandingRow::Content content, const std::function<QWidget*()>& details)
{
    auto* line = new ExpandingRow(std::move(content));
    QWidget* below = widgetOf(column({}));
    below->layout()->setContentsMargins(24, 5, 10, 7);
    m_lines->addWidget(line);
    m_lines->addWidget(below);
    line->show();
    below->hide();
    connect(line, &QAbstractButton::toggled, this, [=, this](bool isOpen) {
        if (isOpen && below->layout()->isEmpty())
            below->layout()->addWidget(details());
        below->setVisible(isOpen);
        if (isOpen)
            emit opened(line);
        fitHeight();
    });
    connect(line, &QAbstractButton::clicked, this, [=, this] {
        // This waits until the layout has made room for the details.
        QTimer::singleShot(0, line, [=, this] {
            if (line->isChecked()) {
                ensureWidgetVisible(below, 0, 0);
                ensureWidgetVisible(line, 0, 0);
            }
        });
    });
    show();
    fitHeight();
    return line;
}

void ExpandingRows::closeRows(const ExpandingRow* kept)
{
    for (ExpandingRow* line : widget()->findChildren<ExpandingRow*>()) {
        if (line != kept)
            line->setChecked(false);
    }
}

int ExpandingRows::wantedHeight() const
{
    QLayout* lines = widget()->layout();
    lines->invalidate();
    return lines->hasHeightForWidth() ? lines->totalHeightForWidth(width()) : lines->totalSizeHint().height();
}

void ExpandingRows::fitHeight()
{
    if (m_mostHeight > 0)
        setFixedHeight(std::min(m_mostHeight, wantedHeight()));
    emit heightChanged();
}

void ExpandingRows::resizeEvent(QResizeEvent* event)
{
    QScrollArea::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fitHeight();
}

} // namespace npuscope
