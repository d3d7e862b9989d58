#pragma once

#include "charts/chart_spec.h"

namespace npuscope {

/// Readings in their order. One that is not finite is passed over.
struct SampleLine {
    LegendEntry entry;
    std::vector<double> values;
    /// Leading values that may be off the scale.
    std::size_t warmup = 0;
    /// The step or epoch that each value was printed with. Those of the first line label the axis.
    std::vector<std::int64_t> numbers;
};

/// Lines over the readings' numbers, from 1. Where readings share a pixel it draws their range.
ChartSpec sampleChart(std::vector<SampleLine> lines, AxisKind kind, const std::vector<ChartLevel>& levels = {});

} // namespace npuscope
