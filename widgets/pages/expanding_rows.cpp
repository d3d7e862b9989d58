#include "pages/expanding_rows.h"

#include "style/text.h"
#include "style/theme.h"

#include <QBrush>
#include <QPainter>
#include <QPolygonF>
#include <QStringLiteral>
#include <QTimer>

namespace npuscope {

namespace {

constexpr int roomOfArrow = 22;
constexpr int roomOfMark = 16;
constexpr int rightMarginOfRow = 6;

void paintBadges(QPainter& painter, const std::vector<std::int64_t>& numbers, const QRect& room)
{
    constexpr int diameter = 18;
    const int pitch = std::min<int>(diameter + 2, (room.width() - diameter) /
                                                      std::max<int>(1, static_cast<int>(numbers.size()) - 1));
    painter.setFont(uiFont(11, QFont::DemiBold));
    QRect circle(room.left(), (room.height() - diameter) / 2, diameter, diameter);
    for (const std::int64_t number : numbers) {
        painter.setPen(theme().card);
        painter.setBrush(theme().accent);
        painter.drawEllipse(circle);
        painter.drawText(circle, Qt::AlignCenter, QString::number(number));
        circle.translate(pitch, 0);
    }
}

} // namespace

ExpandingRow::ExpandingRow(Content content) : m_content(std::move(content))
{
    setCheckable(true);
    // A single ampersand would be taken for a shortcut.
    setText(asButtonText(m_content.title));
    QStringList description{m_content.value, m_content.share, m_content.remark};
    for (const std::int64_t number : m_content.badges)
        description += tr("See change %1.").arg(number);
    setAccessibleDescription(description.join(u' '));
    setToolTip(toolTipText(m_content.title, {m_content.remark}));
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    QSizePolicy policy(QSizePolicy::Ignored, wraps() ? QSizePolicy::Minimum : QSizePolicy::Fixed);
    policy.setHeightForWidth(wraps());
    setSizePolicy(policy);
}

int ExpandingRow::roomOfTitle(int width) const
{
    const int value =
        m_content.value.isEmpty() ? 0 : QFontMetrics(uiFont(13)).horizontalAdvance(m_content.value) + 14;
    return std::max(1, width - roomOfArrow - roomOfMark - value - rightMarginOfRow);
}

int ExpandingRow::heightForWidth(int width) const
{
    const QFontMetrics metrics(uiFont(13));
    const QRect title = metrics.boundingRect({0, 0, roomOfTitle(width), 0}, Qt::TextWordWrap, m_content.title);
    return lineHeight + std::max(0, title.height() - metrics.height());
}

void ExpandingRow::paintEvent(QPaintEvent*)
{
    constexpr double middle = lineHeight / 2.0;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QPen(theme().accent) : Qt::NoPen);
    painter.setBrush(isChecked() || underMouse() ? QBrush(theme().page) : Qt::NoBrush);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    painter.setPen(QPen(theme().muted, 1.3));
    painter.drawPolyline((isChecked() ? QPolygonF({{-3.5, -1.5}, {0, 2}, {3.5, -1.5}})
                                      : QPolygonF({{-1.5, -3.5}, {2, 0}, {-1.5, 3.5}}))
                             .translated(10, middle));

    int x = roomOfArrow;
    const auto write = [&](const QString& words, int room, const QColor& colour, QFont::Weight weight,
                           Qt::Alignment alignment) {
        painter.setFont(uiFont(13, weight));
        painter.setPen(colour);
        painter.drawText(QRect(x, 0, room, lineHeight), static_cast<int>(alignment | Qt::AlignVCenter),
                         painter.fontMetrics().elidedText(words, Qt::ElideRight, room));
        x += room;
    };
    const auto fill = [&](const QRectF& box) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(m_content.colour);
        painter.drawRoundedRect(box, 2.5, 2.5);
    };
    const auto rest = [&] { return std::max(0, width() - x - rightMarginOfRow); };

    if (m_content.bar) {
        constexpr int roomOfBadges = 52;
        const bool isWide = width() >= 400;
        write(m_content.title, std::min(216, width() * (isWide ? 43 : 36) / 100), theme().text, QFont::Normal,
              Qt::AlignLeft);
        write(m_content.value, 62, theme().text, QFont::DemiBold, Qt::AlignRight);
        // In a narrow row the share gives way to the bar and the badges.
        if (isWide)
            write(m_content.share, 48, theme().muted, QFont::Normal, Qt::AlignRight);
        x += 10;
        const int track = std::max(0, rest() - roomOfBadges - 6);
        fill({x + 0.0, 6, std::max(2.0, *m_content.bar * track), lineHeight - 12.0});
        paintBadges(painter, m_content.badges, {x + track + 6, 0, roomOfBadges, lineHeight});
        return;
    }
    fill({x + 0.0, middle - 4.5, 9, 9});
    x += roomOfMark;
    if (wraps()) {
        painter.setFont(uiFont(13));
        painter.setPen(theme().text);
        painter.drawText(QRect(x, 0, roomOfTitle(width()), height()), Qt::AlignVCenter | Qt::TextWordWrap,
                         m_content.title);
        write(m_content.value, rest(), theme().muted, QFont::Normal, Qt::AlignRight);
        return;
    }
    write(m_content.title, QFontMetrics(uiFont(13)).horizontalAdvance(m_content.title) + 14, theme().text,
          QFont::Normal, Qt::AlignLeft);
    // An open row says it in full.
    if (!isChecked())
        write(m_content.remark, rest(), theme().muted, QFont::Normal, Qt::AlignLeft);
}

ExpandingRows::ExpandingRows()
{
    setLayout(column({}, 0));
}

void ExpandingRows::add(ExpandingRow::Content content, const std::function<QWidget*()>& details)
{
    auto* line = new ExpandingRow(std::move(content));
    QWidget* below = makeDetailsOf(line, details);
    below->layout()->setContentsMargins(roomOfArrow, 5, rightMarginOfRow, 7);
    layout()->addWidget(line);
    layout()->addWidget(below);
    connect(line, &QAbstractButton::toggled, this, [this, line](bool isOpen) {
        for (ExpandingRow* other : findChildren<ExpandingRow*>()) {
            if (isOpen && other != line)
                other->setChecked(false);
        }
        emit heightChanged();
    });
}

QWidget* makeDetailsOf(QAbstractButton* opener, const std::function<QWidget*()>& details)
{
    QWidget* below = widgetOf(column({}));
    below->hide();
    QObject::connect(opener, &QAbstractButton::toggled, below, [=](bool isOpen) {
        if (isOpen && below->layout()->isEmpty())
            below->layout()->addWidget(details());
        below->setVisible(isOpen);
        // This waits until the layouts have made room for the details.
        QTimer::singleShot(std::chrono::milliseconds(30), below, [=] {
            QWidget* around = below;
            while (around && !qobject_cast<QScrollArea*>(around))
                around = around->parentWidget();
            if (auto* area = qobject_cast<QScrollArea*>(around); area && below->isVisible()) {
                area->ensureWidgetVisible(below, 0, 0);
                area->ensureWidgetVisible(opener, 0, 0);
            }
        });
    });
    return below;
}

} // namespace npuscope
