#pragma once

#include "ops/activity.h"
#include "present/palette.h"

#include <QColor>
#include <QFont>
#include <functional>

namespace npuscope {

/// The palette, in its light or dark form.
struct Theme {
    bool dark = false;
    QColor page = of(Colour::Page);
    QColor card = of(Colour::Card);
    QColor border = of(Colour::Border);
    QColor grid = of(Colour::Grid);
    QColor text = of(Colour::Text);
    QColor muted = of(Colour::Muted);
    QColor accent = of(Colour::Accent);
    QColor selected = of(Colour::Selected);
    QColor worse = of(Colour::Worse);
    QColor better = of(Colour::Better);
    /// The two runs of a comparison.
    QColor base = of(Colour::Base);
    QColor other = of(Colour::New);
    QColor input = of(Colour::Input);
    QColor idle = of(Colour::Idle);
    /// Colours for slices, picked by name. They are quieter than those of ops, and none is the AI CPU's orange.
    using Slices = std::array<QColor, 7>;
    Slices slices = dark ? Slices{0x3563B0, 0x22795F, 0x6B4FB0, 0x1F7590, 0x9A4478, 0x4F7A2A, 0x4A55B8}
                         : Slices{0x9CC2FA, 0x92DDC0, 0xC9B5F7, 0x8FD8EE, 0xF5B2D3, 0xC0E296, 0xB0B8FA};
    /// Strong colours for things that have none of their own, such as the runs of a series, op types and
    /// modules.
    std::array<QColor, 10> categories{0x3D7BEA, 0xE8912D, 0x2FA58A, 0xD4586B, 0x9168D6,
                                      0x62C1E8, 0xC9B52F, 0x8F6644, 0xE893C8, 0x7FAF3E};

    QColor of(Unit unit) const { return of(colourOf(unit)); }
    QColor of(Colour colour) const { return rgbOf(colour, dark); }
    QColor core(Vendor vendor) const { return of(colourOf(Part::Core, vendor)); }
};

const Theme& theme();
/// Restyles the application. Widgets get a `PaletteChange` event. `build` runs before the style sheet is set,
/// since under one Qt restyles a widget and all in it for each new ancestor. The sheet is never taken off for
/// that: Qt would lose track of the widgets that outlive it, and later restyle deleted ones.
void applyTheme(bool dark, const std::function<void()>& build = [] {});
/// Whether the desktop's own palette, as it was before the first `applyTheme`, is a dark one.
bool desktopIsDark();

QFont uiFont(int pixels, QFont::Weight weight = QFont::Normal);
/// `share` of `to`, the rest of `from`.
QColor mixed(const QColor& from, const QColor& to, double share);
/// Black or white, whichever reads better on `background`.
QColor inkOn(const QColor& background);

} // namespace npuscope
