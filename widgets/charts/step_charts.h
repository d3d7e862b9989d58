#pragma once

#include "charts/chart_spec.h"
#include "present/step_stacks.h"
#include "timeline/device_view.h"

#include <QCoreApplication>

namespace npuscope {

/// Charts with a bar for each step. Where steps outnumber the pixels, a bar shows the tallest of its
/// steps, so that no spike is lost. A click gives `open` the step's index.
class StepCharts {
    Q_DECLARE_TR_FUNCTIONS(StepCharts)

public:
    using Open = std::function<void(std::size_t)>;

    static ChartSpec stacked(const ViewPtr& view, StepStacks stacks, const Open& open);
    /// Two runs' steps beside each other, by position.
    static ChartSpec ofBoth(const std::array<ViewPtr, 2>& views, const std::vector<LegendEntry>& sides);

    /// The steps that `range` touches, to mark in these charts.
    static std::optional<ChartSpan> spanOf(const DeviceView& view, std::optional<TimeRange> range);
};

} // namespace npuscope
