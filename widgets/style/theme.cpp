#include "style/theme.h"

#include <QApplication>
#include <QPalette>
#include <QStyleFactory>
#include <QToolTip>

namespace npuscope {
namespace {

Theme lightTheme()
{
    return {.dark = false,
            .page = 0xF4F5F8,
            .card = 0xFFFFFF,
            .border = 0xE1E4EA,
            .grid = 0xECEEF2,
            .text = 0x1B2230,
            .muted = 0x646D7D,
            .accent = 0x2563D4,
            .selected = 0xE7EEFC,
            .worse = 0xD43F3A,
            .better = 0x1F8A70,
            .base = 0xB4C0D6,
            .other = 0x333F57,
            .input = 0xF2D441,
            .idle = 0xD7DBE2,
            .units = {0x2F6FDE, 0x74C6F2, 0x1A2F73, 0xEA7A14, 0xCC79A7, 0x1B9E77, 0x555C68, 0x6B4A1E},
            .slices = {0xB4C3DD, 0xB7CFC4, 0xCFC2DA, 0xD6CDB2, 0xAECBD5, 0xC6C7CD}};
}

Theme darkTheme()
{
    return {.dark = true,
            .page = 0x14171D,
            .card = 0x1D212A,
            .border = 0x2F3542,
            .grid = 0x282D38,
            .text = 0xE6E9EF,
            .muted = 0x9AA3B2,
            .accent = 0x74A5FF,
            .selected = 0x26354F,
            .worse = 0xF2706A,
            .better = 0x4CC3A5,
            .base = 0x56668A,
            .other = 0xD5DCEA,
            .input = 0xF5E05A,
            .idle = 0x3A414F,
            .units = {0x3D7BEA, 0x74C6F2, 0xE3E9FF, 0xF0861F, 0xD67BB5, 0x2DBD92, 0x69717F, 0x8A6330},
            .slices = {0x3D4A63, 0x3B534D, 0x504660, 0x57523F, 0x38525D, 0x4A4D55}};
}

Theme& currentTheme()
{
    static Theme current = lightTheme();
    return current;
}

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
QToolTip { background: $tipBack; color: #f4f5f8; border: 1px solid $border; padding: 6px; }
#card { background: $card; border: 1px solid $border; border-radius: 8px; }
#banner { background: $card; border: 1px solid $worse; border-radius: 8px; }
#dropZone { background: $card; border: 2px dashed $idle; border-radius: 12px; }
QLabel[tone="muted"] { color: $muted; }
QLabel[tone="warm"] { color: $warm; }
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
QPushButton[tone="link"] { background: transparent; color: $accent; border: 1px solid transparent; padding: 1px 3px; text-align: left; }
QPushButton[tone="link"]:hover { text-decoration: underline; }
QPushButton[tone="link"]:focus { border-color: $accent; }
QPushButton[tone="link"]:disabled { color: $muted; }
QLineEdit { background: $card; border: 1px solid $idle; border-radius: 6px; padding: 4px 7px; }
QTableView, QListView { background: $card; border: none; outline: none; }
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
    for (const auto& [name, colour] : {std::pair("$card", colours.card),
                                       {"$border", colours.border},
                                       {"$grid", colours.grid},
                                       {"$text", colours.text},
                                       {"$muted", colours.muted},
                                       {"$accent", colours.accent},
                                       {"$selected", colours.selected},
                                       {"$worse", colours.worse},
                                       {"$idle", colours.idle},
                                       {"$warm", colours.of(Unit::AiCpu)},
                                       {"$tipBack", QColor(0x1B2230)}})
        sheet.replace(QLatin1String(name), colour.name());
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

QColor Theme::of(Part part, Vendor vendor) const
{
    switch (part) {
    case Part::Core: return of(vendor == Vendor::Gpu ? Unit::GpuKernel : Unit::AiCore);
    case Part::AiCpu: return of(Unit::AiCpu);
    case Part::Input: return input;
    case Part::Communication: return of(Unit::Communication);
    case Part::Copies: return of(Unit::Memory);
    case Part::Idle: break;
    }
    return idle;
}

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
    currentTheme() = dark ? darkTheme() : lightTheme();
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle(QStyleFactory::create(QStringLiteral("Fusion")));
    QApplication::setFont(uiFont(13));
    QToolTip::setFont(uiFont(12));
    QApplication::setPalette(paletteOf(theme()));
    build();
    qApp->setStyleSheet(styleSheetOf(theme()));
}

QFont uiFont(int pixels, QFont::Weight weight)
{
    QFont font;
    // Without the second, Chinese falls back to Japanese glyphs.
    font.setFamilies(
        {QStringLiteral("Inter"), QStringLiteral("Noto Sans CJK SC"), QStringLiteral("DejaVu Sans")});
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
