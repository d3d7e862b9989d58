#pragma once

#include <QPainter>

namespace npuscope {

inline constexpr int cellBarWidth = 92;

/// Draws a share as a bar behind the figure at the right of a cell, so that it cannot be taken for that of a
/// neighbour.
void drawCellBar(QPainter& painter, const QRect& cell, double share, const QColor& colour);

} // namespace npuscope
