#pragma once

#include "charts/chart_spec.h"

class QCustomPlot;

namespace npuscope {

/// Replaces what `plot` shows with `spec` as seen through `view`. `marked` is tinted.
void drawChart(QCustomPlot& plot, const ChartSpec& spec, ChartSpan view, std::optional<ChartSpan> marked);
/// For a saved file, which has no widget beside it to name the colours.
void setLegendInPlot(QCustomPlot& plot, const std::vector<LegendEntry>& entries);

} // namespace npuscope
