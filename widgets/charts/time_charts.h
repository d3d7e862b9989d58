#pragma once

#include "charts/chart_spec.h"
#include "compare/compare_window.h"
#include "device/op_group.h"
#include "memory/memory_source.h"
#include "timeline/device_view.h"

#include <QCoreApplication>

namespace npuscope {

/// Charts over time. Their x is nanoseconds from the start of the capture, as on the timeline's ruler.
class TimeCharts {
    Q_DECLARE_TR_FUNCTIONS(TimeCharts)

public:
    using Open = std::function<void(TimeRange)>;

    /// The share of time that is core time, or `unit`'s, with `peaks` marked. A click opens the peak under
    /// the pointer, or else the time around it.
    static ChartSpec utilization(const ViewPtr& view, std::optional<Unit> unit, const Peaks& peaks,
                                 const Open& open);
    /// The curves of a source, with the largest parts of the runtime as bands. `marked` has a mark, and a click
    /// picks the highest sample near the pointer. For a snapshot, x is the number of the event.
    static ChartSpec memory(const std::shared_ptr<const MemorySource>& source, Nanos marked,
                            const std::function<void(Nanos)>& pick);

    // Several runs, each from the start of its shown window.
    static ChartSpec utilizationOfRuns(const std::vector<CompareWindow>& windows,
                                       const std::vector<LegendEntry>& sides);
    static ChartSpec memoryOfBoth(const std::vector<CompareWindow>& windows,
                                  const std::vector<LegendEntry>& sides);

    static ChartSpec histogram(const Histogram& histogram, const QColor& colour);
};

} // namespace npuscope
