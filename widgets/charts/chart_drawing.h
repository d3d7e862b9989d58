#pragma once

#include "charts/chart_spec.h"

#include <QMap>
#include <QSize>

class QCPAxis;
class QCPItemText;
class QCustomPlot;

namespace npuscope {

/// A plot that only draws, and leaves the mouse and the keys to the widget around it.
QCustomPlot* makePassivePlot(QSize minimumSize);
/// Gives the axis these ticks, and the look that all axes have.
void styleAxis(QCPAxis& axis, ChartSpan span, const QMap<double, QString>& ticks);
QCPItemText* addPlotText(QCustomPlot& plot, const QString& text, Qt::Alignment alignment);

/// Replaces what `plot` shows with `spec` as seen through `view`. `marked` is tinted.
void drawChart(QCustomPlot& plot, const ChartSpec& spec, ChartSpan view, std::optional<ChartSpan> marked);
/// Draws the legend inside the plot, since a saved file has no widget beside it to name the colours.
void setLegendInPlot(QCustomPlot& plot, const std::vector<LegendEntry>& entries);

} // namespace npuscope
