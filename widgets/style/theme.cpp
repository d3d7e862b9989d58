#include "style/theme.h"

#include <QApplication>
#include <QPalette>
#include <QStyleFactory>
#include <QToolTip>

namespace npuscope {
namespace {

Theme& currentTheme()
{
    static Theme current;
    return current;
}

/// Each `$key` stands for the colour with that key.
constexpr auto styleSheetTemplate = R"(
QMenuBar, QStatusBar, #sidebar, #tabRow { background: $card; }
QMenuBar, #tabRow { border-bottom: 1px solid $border; }
QStatusBar { border-top: 1px solid $border; color: $muted; }
QStatusBar::item { border: none; }
#sidebar { border-right: 1px solid $border; }
QMenuBar::item { padding: 4px 8px; background: transparent; }
QMenuBar::item:selected, QMenu::item:selected { background: $selected; color: $text; }
QMenu { background: $card; border: 1px solid $border; padding: 4px; }
QMenu::item { padding: 5px 22px; }
QMenu::item:disabled { color: $muted; }
QToolTip { background: #1b2230; color: #f4f5f8; border: 1px solid $border; padding: 6px; }
#card { background: $card; border: 1px solid $border; border-radius: 8px; }
#banner { background: $card; border: 1px solid $worse; border-radius: 8px; }
#palette { background: $card; border: 1px solid $muted; }
#dropZone { background: $card; border: 2px dashed $idle; border-radius: 12px; }
QLabel[tone="muted"] { color: $muted; }
QLabel[tone="warm"] { color: $ai_cpu; }
QLabel[tone="better"] { color: $better; }
#badge { background: $accent; color: $card; border-radius: 10px; }
#code { background: $page; border-radius: 6px; }
QTabBar { background: transparent; qproperty-drawBase: 0; }
QTabBar::tab { color: $muted; background: transparent; padding: 9px 4px; margin: 0 7px; border-bottom: 3px solid transparent; }
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $accent; border-bottom-color: $accent; }
QTabBar[small="true"]::tab { padding: 3px 2px 4px; margin: 0 12px 0 0; border-bottom-width: 2px; }
QPushButton { background: $card; border: 1px solid $idle; border-radius: 6px; padding: 5px 12px; }
QPushButton:hover, QPushButton:checked { background: $selected; }
QPushButton:focus, QLineEdit:focus { border-color: $accent; }
QPushButton:disabled { color: $muted; }
QPushButton[tone="primary"] { background: $accent; color: $card; border-color: $accent; }
QPushButton[tone="primary"]:focus { border-color: $text; }
QPushButton[tone="small"] { padding: 1px 8px; border-radius: 5px; }
QPushButton[tone="link"] { background: transparent; color: $accent; border: 1px solid transparent; padding: 1px 3px; text-align: left; }
QPushButton[tone="link"]:hover { text-decoration: underline; }
QPushButton[tone="link"]:focus { border-color: $accent; }
QPushButton[tone="link"]:disabled { color: $muted; }
QLineEdit { background: $card; border: 1px solid $idle; border-radius: 6px; padding: 4px 7px; }
QTableView, QListView, QTreeView { background: $card; border: none; outline: none; }
QTreeView { selection-background-color: $selected; }
QComboBox QListView { border: 1px solid $border; }
QHeaderView { background: $card; }
QHeaderView::section { background: $card; color: $muted; border: none; border-bottom: 1px solid $border; padding: 4px 8px; }
QScrollArea { border: none; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $idle; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 24px; }
QScrollBar::handle:disabled { background: transparent; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
QSplitter::handle { background: transparent; }
QProgressBar { background: $grid; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
)";

QString styleSheetOf(const Theme& colours)
{
    QString sheet = QString::fromUtf8(styleSheetTemplate);
    for (std::size_t index = 0; index < colourCount; ++index) {
        const auto colour = static_cast<Colour>(index);
        sheet.replace(u'$' + QString::fromUtf8(keyOf(colour)), colours.of(colour).name());
    }
    return sheet;
}

QPalette paletteOf(const Theme& colours)
{
    QPalette palette(colours.card, colours.page);
    for (const auto& [role, colour] : {std::pair(QPalette::Base, colours.card),
                                       {QPalette::AlternateBase, colours.page},
                                       {QPalette::WindowText, colours.text},
                                       {QPalette::Text, colours.text},
                                       {QPalette::ButtonText, colours.text},
                                       {QPalette::PlaceholderText, colours.muted},
                                       {QPalette::Highlight, colours.accent},
                                       {QPalette::HighlightedText, colours.card},
                                       {QPalette::Link, colours.accent}})
        palette.setColor(role, colour);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, colours.muted);
    return palette;
}

} // namespace

const Theme& theme()
{
    return currentTheme();
}

bool desktopIsDark()
{
    static const bool dark = QApplication::palette().color(QPalette::Window).lightness() < 128;
    return dark;
}

void applyTheme(bool dark, const std::function<void()>& build)
{
    desktopIsDark();
    // Restyling every widget takes a quarter of a second.
    if (!qApp->styleSheet().isEmpty() && dark == theme().dark) {
        build();
        return;
    }
    currentTheme() = Theme{dark};
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle(QStyleFactory::create(QStringLiteral("Fusion")));
    QApplication::setFont(uiFont(13));
    QApplication::setPalette(paletteOf(theme()));
    build();
    qApp->setStyleSheet(styleSheetOf(theme()));
    // A new style brings back the fonts that a desktop has for menus and tables, as Windows does.
    if (QApplication::font("QMenu") != QApplication::font())
        QApplication::setFont(uiFont(13));
    QToolTip::setFont(uiFont(12));
}

QFont uiFont(int pixels, QFont::Weight weight)
{
    QFont font;
    // Without the second, Chinese falls back to Japanese glyphs.
    font.setFamilies(
        {QStringLiteral("Inter"), QStringLiteral("Noto Sans CJK SC"), QStringLiteral("DejaVu Sans")});
    // Shaping would turn the x of "128x64" into a multiplication sign.
    font.setStyleStrategy(QFont::PreferNoShaping);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

QColor mixed(const QColor& from, const QColor& to, double share)
{
    const auto channel = [share](int a, int b) { return qRound(a + (b - a) * share); };
    return {channel(from.red(), to.red()), channel(from.green(), to.green()), channel(from.blue(), to.blue())};
}

QColor inkOn(const QColor& background)
{
    return qGray(background.rgb()) > 150 ? QColor(0x1B2230) : QColor(Qt::white);
}

} // namespace npuscope
