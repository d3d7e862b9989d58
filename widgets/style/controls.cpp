#include "style/controls.h"

#include "style/text.h"
#include "style/theme.h"

#include <QEvent>
#include <QMenu>
#include <QPainter>
#include <QStyle>

namespace npuscope {
namespace {

/// Drawn like the text fields; a style sheet cannot do that without an image for the arrow.
class FlatCombo : public QComboBox {
protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(hasFocus() ? theme().accent : theme().idle);
        painter.setBrush(theme().card);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
        painter.setPen(QPen(theme().muted, 1.4));
        painter.drawPolyline(
            QPolygonF({{-3.5, -1.5}, {0, 2}, {3.5, -1.5}}).translated(width() - 13, height() / 2.0));
        painter.setPen(isEnabled() ? theme().text : theme().muted);
        const QRect text = rect().adjusted(9, 0, -21, 0);
        painter.drawText(text, Qt::AlignVCenter, elidedName(fontMetrics(), currentText(), text.width()));
    }

    QSize sizeHint() const override { return {QComboBox::sizeHint().width() + 6, fontMetrics().height() + 12}; }
};

class ElidedLink : public QPushButton {
protected:
    QSize sizeHint() const override { return {40, fontMetrics().height() + 1}; }
    QSize minimumSizeHint() const override { return sizeHint(); }

    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        QFont shown = font();
        shown.setUnderline(underMouse() || hasFocus());
        painter.setFont(shown);
        painter.setPen(theme().accent);
        painter.drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideRight, width()));
    }
};

QBoxLayout* fillBox(QBoxLayout* box, std::initializer_list<BoxItem> items, int spacing)
{
    box->setContentsMargins(0, 0, 0, 0);
    box->setSpacing(spacing);
    for (const BoxItem& item : items) {
        if (item.widget)
            box->addWidget(item.widget, item.stretch);
        else if (item.layout)
            box->addLayout(item.layout, item.stretch);
        else
            box->addStretch(item.stretch);
    }
    return box;
}

} // namespace

QLabel* makeLabel(const QString& text, int pixels, QFont::Weight weight)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setFont(uiFont(pixels, weight));
    label->setText(text);
    return label;
}

QLabel* makeMutedLabel(const QString& text, int pixels)
{
    QLabel* label = makeLabel(text, pixels);
    setTone(label, "muted");
    return label;
}

QLabel* makeText(const QString& text, const char* tone, QFont::Weight weight, int pixels)
{
    QLabel* label = makeLabel(text, pixels, weight);
    setTone(label, tone);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QLabel* makeParagraph(const QString& text)
{
    return makeText(text, "muted", QFont::Normal, 12);
}

QPushButton* makeSmallButton(const QString& text, const std::function<void()>& action)
{
    QPushButton* button = makeButton(text, action, "small");
    button->setFocusPolicy(Qt::TabFocus);
    button->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    return button;
}

QPushButton* makeLink(const QString& text, const std::function<void()>& action)
{
    QPushButton* link = makeSmallButton(text, action);
    setTone(link, "link");
    link->setCursor(Qt::PointingHandCursor);
    return link;
}

QPushButton* makeMenuButton(const QString& text, QMenu* menu)
{
    QPushButton* button = makeButton(text + QStringLiteral(" ▾"), {});
    button->setAccessibleName(text);
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(button, &QPushButton::clicked, menu,
                     [=] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

QPushButton* makeButton(const QString& text, const std::function<void()>& action, const char* tone)
{
    auto* button = new QPushButton(text);
    setTone(button, tone);
    if (action)
        QObject::connect(button, &QPushButton::clicked, button, action);
    return button;
}

QPushButton* makeElidedLink(const QString& text, const std::function<void()>& action)
{
    auto* button = new ElidedLink;
    button->setText(text);
    button->setFont(uiFont(12));
    button->setToolTip(toolTipText(text));
    button->setCursor(Qt::PointingHandCursor);
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(button, &QPushButton::clicked, button, action);
    return button;
}

QSplitter* makeSplitter(const char* name, Qt::Orientation orientation,
                        std::initializer_list<std::pair<QWidget*, int>> panes)
{
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setHandleWidth(10);
    splitter->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const auto& [pane, size] : panes) {
        splitter->addWidget(pane);
        sizes += size;
    }
    splitter->setSizes(sizes);
    return splitter;
}

QComboBox* makeCombo(const QString& name, const QStringList& items, int widestItemChars)
{
    auto* combo = new FlatCombo;
    combo->setAccessibleName(name);
    combo->setToolTip(name);
    combo->addItems(items);
    combo->setMaxVisibleItems(20);
    combo->setMinimumContentsLength(widestItemChars);
    combo->setSizeAdjustPolicy(widestItemChars > 0 ? QComboBox::AdjustToMinimumContentsLengthWithIcon
                                                   : QComboBox::AdjustToContents);
    // A list that drops down and scrolls, not one as tall as the screen.
    combo->setStyleSheet(QStringLiteral("QComboBox { combobox-popup: 0; }"));
    return combo;
}

QLineEdit* makeField(const QString& hint, int width)
{
    auto* field = new QLineEdit;
    field->setPlaceholderText(hint);
    field->setAccessibleName(hint);
    field->setClearButtonEnabled(true);
    field->setFixedWidth(width);
    return field;
}

QTabBar* makeSmallTabs(const QStringList& titles)
{
    auto* tabs = new QTabBar;
    tabs->setProperty("small", true);
    tabs->setExpanding(false);
    tabs->setUsesScrollButtons(false);
    for (const QString& title : titles)
        tabs->addTab(title);
    return tabs;
}

void offerTab(QTabBar& tabs, int tab, bool hasContent)
{
    tabs.setTabEnabled(tab, hasContent);
    tabs.setTabVisible(tab, hasContent);
    // Qt 6.4 would keep the room of a hidden tab. Setting a text makes it lay the tabs out again.
    tabs.setTabText(tab, tabs.tabText(tab));
}

void setTone(QWidget* widget, const char* tone)
{
    widget->setProperty("tone", QString::fromLatin1(tone));
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

QBoxLayout* row(std::initializer_list<BoxItem> items, int spacing)
{
    return fillBox(new QHBoxLayout, items, spacing);
}

QBoxLayout* column(std::initializer_list<BoxItem> items, int spacing)
{
    return fillBox(new QVBoxLayout, items, spacing);
}

QWidget* widgetOf(QLayout* layout)
{
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QFrame* frameOf(QLayout* layout, QMargins margins)
{
    auto* frame = new QFrame;
    frame->setObjectName("card");
    frame->setLayout(layout);
    layout->setContentsMargins(margins);
    return frame;
}

QStackedWidget* stackOf(std::initializer_list<QWidget*> widgets)
{
    auto* stack = new QStackedWidget;
    for (QWidget* widget : widgets)
        stack->addWidget(widget);
    return stack;
}

void clearLayout(QLayout* layout)
{
    while (const std::unique_ptr<QLayoutItem> item{layout->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
}

QDialog* makeDialog(QWidget* parent, const QString& title, QLayout* content,
                    QDialogButtonBox::StandardButtons buttons, QSize size)
{
    auto* dialog = new QDialog(parent);
    auto* box = new QDialogButtonBox(buttons);
    QObject::connect(box, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(box, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLayout(column({{content, 1}, box}, 12));
    dialog->layout()->setContentsMargins(18, 16, 18, 14);
    if (size.isValid())
        dialog->resize(size);
    return dialog;
}

CardScroller::CardScroller(const QString& name)
{
    setAccessibleName(name);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setStyleSheet(QStringLiteral("QScrollArea, QScrollArea > QWidget, #scrolled { background: transparent; }"));
}

void CardScroller::setContent(QWidget* content)
{
    if (QWidget* old = takeWidget())
        old->deleteLater();
    setWidget(content);
    content->setObjectName("scrolled");
    content->setAutoFillBackground(false);
}

ElidedLabel::ElidedLabel(int pixels, QFont::Weight weight, const char* tone)
{
    setTextFormat(Qt::PlainText);
    setFont(uiFont(pixels, weight));
    setTone(this, tone);
}

bool ElidedLabel::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip)
        setToolTip(fontMetrics().horizontalAdvance(text()) > width() ? toolTipText(text()) : QString());
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(palette().color(foregroundRole()));
    painter.drawText(rect(), static_cast<int>(alignment()),
                     fontMetrics().elidedText(text(), Qt::ElideRight, width() + 1));
}

OrMessage::OrMessage(QWidget* content)
    : m_stack(new QStackedLayout(this)), m_title(makeLabel({}, 14, QFont::DemiBold)),
      m_advice(makeText({}, "muted"))
{
    m_title->setWordWrap(true);
    for (QLabel* label : {m_title, m_advice})
        label->setAlignment(Qt::AlignCenter);
    QWidget* text = widgetOf(column({nullptr, m_title, m_advice, nullptr}, 6));
    text->setMaximumWidth(560);
    m_stack->addWidget(content);
    m_stack->addWidget(widgetOf(row({nullptr, {text, 20}, nullptr})));
}

void OrMessage::setMessage(const QString& title, const QString& advice)
{
    m_title->setText(title);
    m_advice->setText(advice);
    m_stack->setCurrentIndex(title.isEmpty() ? 0 : 1);
}

Card::Card(const QString& title, QWidget* content, const QString& hint)
    : m_title(new ElidedLabel(14, QFont::DemiBold)), m_hint(new ElidedLabel(12, QFont::Normal, "muted")),
      m_header(row({m_title, {m_hint, 1}}))
{
    setObjectName("card");
    m_hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setTitle(title);
    setHint(hint);
    setLayout(column({m_header}, 6));
    layout()->setContentsMargins(15, 10, 15, 10);
    if (content)
        setBody(content);
}

void Card::setBody(QWidget* content)
{
    m_body = new OrMessage(content);
    static_cast<QBoxLayout*>(layout())->addWidget(m_body, 1);
}

void Card::setMessage(const QString& title, const QString& advice)
{
    m_body->setMessage(title, advice);
    m_hint->setVisible(title.isEmpty());
}

Tile::Tile()
    : m_title(new ElidedLabel(12, QFont::Normal, "muted")), m_value(new ElidedLabel(27, QFont::DemiBold)),
      m_remark(new ElidedLabel(12, QFont::Normal, "muted"))
{
    setObjectName("card");
    // Chinese glyphs are taller than digits, and would make one tile of a row higher.
    m_value->setFixedHeight(m_value->fontMetrics().height());
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setLayout(column({m_title, m_value, m_remark}, 2));
    layout()->setContentsMargins(15, 11, 10, 11);
}

void Tile::set(const QString& title, const QString& value, const QString& remark)
{
    m_title->setText(title);
    m_value->setText(value);
    m_remark->setText(remark);
}

TileRow::TileRow()
{
    QBoxLayout* tiles = row({}, 12);
    for (Tile*& tile : m_tiles) {
        tile = new Tile;
        tiles->addWidget(tile, 1);
    }
    setLayout(tiles);
}

} // namespace npuscope
