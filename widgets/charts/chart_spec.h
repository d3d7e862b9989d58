#pragma once

#include "base/nanos.h"

#include <QColor>
#include <QList>
#include <QString>
#include <functional>

namespace npuscope {

/// What an axis counts, which decides its ticks. Times are nanoseconds.
enum class AxisKind : std::uint8_t { Index, Time, Share, Bytes, Count, Real };

struct ChartSeries {
    enum class Style : std::uint8_t { Bars, StackedBars, Steps, Markers };

    Style style = Style::Bars;
    QColor colour;
    /// The width of a bar, in units of x.
    double width = 1;
    QList<double> x;
    QList<double> y;

    void add(double at, double value)
    {
        x += at;
        y += value;
    }
};

/// A value drawn as a dashed line across the chart.
struct ChartLevel {
    double y = 0;
    QString label;
};

/// What to draw for one zoom. It has at most a few points for each pixel, however long the run.
struct ChartFrame {
    std::vector<ChartSeries> series;
    /// The top of the scale.
    double top = 1;
    /// The bottom of the scale is below zero only for a `Real` axis.
    double bottom = 0;
    std::vector<ChartLevel> levels;
    /// The remark stands above the plot. It may name the values that are off the scale.
    QString remark;
};

struct ChartSpan {
    double from = 0;
    double to = 1;

    double length() const { return to - from; }
    bool operator==(const ChartSpan&) const = default;
};

struct LegendEntry {
    QString title;
    QColor colour;
};

using NumberAt = std::function<std::optional<std::int64_t>(int)>;

struct ChartSpec {
    AxisKind xKind = AxisKind::Time;
    AxisKind yKind = AxisKind::Share;
    ChartSpan bounds;
    /// The span that the chart shows at first. Without one, it shows all of `bounds`.
    std::optional<ChartSpan> opening;
    double narrowest = 1;
    std::vector<LegendEntry> legend;
    /// The legend then goes only into saved files.
    bool legendIsElsewhere = false;
    std::function<ChartFrame(ChartSpan view, int pixels)> frame;
    /// Gives the number that an `Index` axis shows for an index, if it has one.
    NumberAt numberAt;
    /// Where a time range of the capture lies on the x axis. It is empty for a chart that marks no range.
    std::function<std::optional<ChartSpan>(TimeRange)> spanOf;
    /// A tool tip for `x`, where a pixel is `perPixel` wide; empty for none.
    std::function<QString(double x, double perPixel)> hover;
    std::function<void(double x, double perPixel)> click;
};

} // namespace npuscope
