#include "charts/time_charts.h"

#include "memory/memory_use.h"
#include "present/memory_tables.h"
#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {
namespace {

TimeRange timesOf(ChartSpan span, Nanos origin)
{
    return {origin + std::llround(span.from), origin + std::llround(span.to)};
}

ChartSpan chartSpanOf(TimeRange range, Nanos origin)
{
    return {static_cast<double>(range.start - origin),
            static_cast<double>(std::max(range.end, range.start + 1) - origin)};
}

/// Bars stand at the middle of their bin, steps at its start.
template <class Values>
ChartSeries binnedSeries(ChartSeries::Style style, const QColor& colour, ChartSpan span, const Values& values)
{
    ChartSeries series{style, colour, span.length() / static_cast<double>(values.size())};
    const double offset = style == ChartSeries::Style::Bars ? 0.5 : 0;
    for (std::size_t bin = 0; bin < values.size(); ++bin) {
        if (style != ChartSeries::Style::Bars || values[bin] > 0)
            series.add(span.from + (static_cast<double>(bin) + offset) * series.width, values[bin]);
    }
    if (style == ChartSeries::Style::Steps)
        series.add(span.to, values.back());
    return series;
}

const Peak* peakNear(const Peaks& peaks, Nanos time, Nanos slack)
{
    const auto found =
        std::ranges::lower_bound(peaks.all, time - slack, {}, [](const Peak& peak) { return peak.range.end; });
    return found != peaks.all.end() && found->range.start <= time + slack ? &*found : nullptr;
}

/// Marks crowd into a line when there are many; they are then left out until the user zooms in.
ChartSeries peakMarkers(const Peaks& peaks, TimeRange view, Nanos origin, int pixels)
{
    ChartSeries markers{ChartSeries::Style::Markers, theme().text};
    const auto first =
        std::ranges::lower_bound(peaks.all, view.start, {}, [](const Peak& peak) { return peak.range.end; });
    const auto last =
        std::ranges::lower_bound(peaks.all, view.end, {}, [](const Peak& peak) { return peak.range.start; });
    for (auto peak = first; peak < last && (last - first) * 4 <= pixels; ++peak)
        markers.add(static_cast<double>(std::midpoint(peak->range.start, peak->range.end) - origin), 1.07);
    return markers;
}

QString bytesAt(const Counter& counter, Nanos time)
{
    const std::optional<double> value = valueAt(counter, time);
    return value ? qt(formatBytes(std::llround(*value))) : QStringLiteral("–");
}

double highestOf(const ChartSeries& series)
{
    return std::accumulate(series.y.begin(), series.y.end(), 0.0,
                           [](double high, double y) { return y > high ? y : high; });
}

ChartSpec timeAxis(TimeRange bounds, Nanos origin, AxisKind kind)
{
    return {.yKind = kind,
            .bounds = chartSpanOf(bounds, origin),
            .narrowest = 1000,
            .spanOf = [origin](TimeRange range) { return chartSpanOf(range, origin); }};
}

/// A curve for each window that has a place in time, from its start to its end. `binsOf` gives the values of a
/// device over a time range, for a chart of that many pixels.
template <class BinsOf>
ChartSpec alignedCurves(const std::vector<CompareWindow>& windows, const std::vector<LegendEntry>& sides,
                        AxisKind kind, BinsOf binsOf)
{
    Nanos longest = 1;
    for (const CompareWindow& window : windows)
        longest = std::max(longest, window.shown.value_or(TimeRange{}).length());
    ChartSpec spec{.yKind = kind, .bounds = {0, static_cast<double>(longest)}, .narrowest = 1000};
    spec.frame = [=](ChartSpan span, int pixels) {
        ChartFrame frame{.top = 0};
        for (std::size_t side = 0; side < windows.size(); ++side) {
            const std::optional<TimeRange> shown = windows[side].shown;
            if (!shown)
                continue;
            // Of two runs, the base is filled and the new one a line, so that neither hides the other.
            const auto style =
                side == 0 && windows.size() == 2 ? ChartSeries::Style::Bars : ChartSeries::Style::Steps;
            ChartSeries& series = frame.series.emplace_back(
                binnedSeries(style, sides[side].colour, span,
                             binsOf(*windows[side].figures, timesOf(span, shown->start), pixels)));
            const auto inWindow =
                std::ranges::upper_bound(series.x, static_cast<double>(shown->length())) - series.x.begin();
            series.x.resize(inWindow);
            series.y.resize(inWindow);
            frame.top = std::max(frame.top, highestOf(series) * 1.1);
        }
        if (kind == AxisKind::Share)
            frame.top = 1.06;
        return frame;
    };
    return spec;
}

struct MemoryBand {
    const Counter* counter = nullptr;
    LegendEntry entry;
    /// A part of the runtime lies on the band below it. The other curves count from zero.
    bool isStacked = false;
};

/// The lowest comes first.
std::vector<MemoryBand> bandsOf(const MemorySource& source)
{
    constexpr std::size_t mostComponents = 3;
    const DeviceFigures* figures = source.figures();
    const bool isOfGpu = figures ? figures->device->vendor == Vendor::Gpu : !source.snapshot()->isAscend;
    const QColor core = theme().core(isOfGpu ? Vendor::Gpu : Vendor::Ascend);
    const Counter& main = source.curve();
    std::vector<MemoryBand> bands{{&main, {qt(Message("memory." + std::string(source.measure()))), core}}};
    if (!source.reserved().time.empty())
        bands.push_back({&source.reserved(), {qt(Message("memory.reserved")), mixed(theme().card, core, 0.4)}});
    if (!figures || &main == &figures->device->memory.process)
        return bands;
    const DeviceMemory& memory = figures->device->memory;
    std::vector<const Counter*> components;
    for (const Counter& component : memory.components) {
        if (component.name != frameworkComponent && !component.time.empty())
            components.push_back(&component);
    }
    std::ranges::stable_sort(components, std::greater(),
                             [](const Counter* component) { return peakOf(*component)->value; });
    for (std::size_t index = 0; index < std::min(components.size(), mostComponents); ++index)
        bands.push_back({components[index],
                         {qt(components[index]->name), theme().categories[std::array{1, 4, 3}[index]]},
                         true});
    if (!memory.process.time.empty())
        bands.push_back({&memory.process, {qt(Message("memory.process")), theme().idle}});
    return bands;
}

ChartFrame frameOfBands(std::span<const MemoryBand> bands, ChartSpan span, Nanos origin, int pixels)
{
    ChartFrame frame{.top = 0};
    std::vector<double> below;
    for (const MemoryBand& band : bands) {
        std::vector<double> tops = highestInBins(*band.counter, timesOf(span, origin), pixels / 2);
        for (std::size_t bin = 0; band.isStacked && bin < tops.size(); ++bin)
            tops[bin] = below[bin] + (std::isnan(tops[bin]) ? 0 : tops[bin]);
        frame.series.insert(frame.series.begin(),
                            binnedSeries(ChartSeries::Style::Bars, band.entry.colour, span, tops));
        frame.top = std::max(frame.top, highestOf(frame.series.front()));
        below = std::move(tops);
    }
    return frame;
}

} // namespace

ChartSpec TimeCharts::utilization(const ViewPtr& view, std::optional<Unit> unit, const Peaks& peaks,
                                  const Open& open)
{
    const DeviceFigures& figures = *view->figures;
    const Nanos origin = view->extent().start;
    const Coverage* busy = unit ? &view->lanes().unitBusy[indexOf(*unit)] : &figures.activity.core();
    const QColor colour = unit ? theme().of(*unit) : theme().core(figures.device->vendor);
    const auto marked = std::make_shared<const Peaks>(peaks);
    ChartSpec spec = timeAxis(figures.window().value_or(TimeRange{}), origin, AxisKind::Share);
    // A few steps show their pattern; hundreds blur into a block.
    constexpr std::size_t openingSteps = 5;
    if (figures.windowRanges.size() > openingSteps + 1)
        spec.opening =
            chartSpanOf(figures.windowRanges.front().hull(figures.windowRanges[openingSteps - 1]), origin);
    spec.frame = [=](ChartSpan span, int pixels) {
        const TimeRange range = timesOf(span, origin);
        return ChartFrame{
            {binnedSeries(ChartSeries::Style::Bars, colour, span, busy->shares(range, pixels / 2)),
             peakMarkers(*marked, range, origin, pixels)},
            1.12};
    };
    spec.hover = [=, keepAlive = view](double x, double perPixel) {
        const TimeRange bin = timesOf({x - perPixel, x + perPixel + 1}, origin);
        const Peak* peak = peakNear(*marked, origin + std::llround(x), std::llround(perPixel * 2));
        return toolTipText(
            tr("%1 busy at %2")
                .arg(qt(formatShare(busy->shares(bin, 1).front(), 0)), durationText(std::llround(x))),
            {peak ? tr("A peak of %1 that lasts %2")
                        .arg(qt(formatShare(peak->height, 0)), durationText(peak->range.length()))
                  : QString()});
    };
    spec.click = [=](double x, double perPixel) {
        const Peak* peak = peakNear(*marked, origin + std::llround(x), std::llround(perPixel * 2));
        open(peak ? peak->range : timesOf({x - 10 * perPixel, x + 10 * perPixel + 1}, origin));
    };
    return spec;
}

ChartSpec TimeCharts::memory(const std::shared_ptr<const MemorySource>& source, Nanos marked,
                             const std::function<void(Nanos)>& pick)
{
    const Nanos origin = source->origin();
    const std::vector<MemoryBand> bands = bandsOf(*source);
    const Counter& main = source->curve();
    ChartSpec spec =
        timeAxis({std::min(origin, main.time.front()), main.time.back() + 1}, origin, AxisKind::Bytes);
    std::optional<std::int64_t> capacity;
    if (const DeviceFigures* figures = source->figures()) {
        capacity = figures->device->memory.capacityBytes;
        spec.bounds = chartSpanOf(
            figures->device.capture->extent.value_or(TimeRange()).hull(timesOf(spec.bounds, origin)), origin);
    } else {
        spec.xKind = AxisKind::Count;
        spec.narrowest = 10;
        spec.spanOf = nullptr;
    }
    for (const MemoryBand& band : bands)
        spec.legend.push_back(band.entry);
    spec.frame = [=](ChartSpan span, int pixels) {
        ChartFrame frame = frameOfBands(bands, span, origin, pixels);
        // A capacity far above the curves would flatten them; it is then named instead of drawn.
        if (capacity && static_cast<double>(*capacity) < 4 * frame.top) {
            frame.top = std::max(frame.top, static_cast<double>(*capacity));
            frame.levels.push_back(
                {static_cast<double>(*capacity), tr("capacity %1").arg(qt(formatBytes(*capacity)))});
        } else if (capacity) {
            frame.remark = tr("↑ capacity %1").arg(qt(formatBytes(*capacity)));
        }
        frame.top *= 1.12;
        frame.series.push_back({ChartSeries::Style::Markers, theme().text});
        frame.series.back().add(static_cast<double>(marked - origin),
                                valueAt(source->curve(), marked).value_or(0) + frame.top * 0.03);
        return frame;
    };
    spec.hover = [=](double x, double) {
        const Nanos moment = origin + std::llround(x);
        QStringList lines;
        for (const MemoryBand& band : bands)
            lines += band.entry.title + QStringLiteral(": ") + bytesAt(*band.counter, moment);
        return toolTipText(qt(describeMoment(*source, moment)), lines);
    };
    spec.click = [=](double x, double perPixel) {
        pick(highestMomentIn(source->curve(), timesOf({x - 2 * perPixel, x + 2 * perPixel}, origin)));
    };
    return spec;
}

ChartSpec TimeCharts::utilizationOfRuns(const std::vector<CompareWindow>& windows,
                                        const std::vector<LegendEntry>& sides)
{
    ChartSpec spec = alignedCurves(windows, sides, AxisKind::Share,
                                   [](const DeviceFigures& figures, TimeRange range, int pixels) {
                                       return figures.activity.core().shares(range, pixels / 3);
                                   });
    spec.hover = [=](double x, double perPixel) {
        QStringList lines;
        for (std::size_t side = 0; side < windows.size(); ++side) {
            if (const std::optional<TimeRange> shown = windows[side].shown;
                shown && x <= static_cast<double>(shown->length())) {
                const float share = windows[side]
                                        .figures->activity.core()
                                        .shares(timesOf({x - perPixel, x + 2 * perPixel}, shown->start), 1)
                                        .front();
                lines += sides[side].title + QStringLiteral(": ") + qt(formatShare(share, 0));
            }
        }
        return toolTipText(tr("Busy at %1").arg(durationText(std::llround(x))), lines);
    };
    return spec;
}

ChartSpec TimeCharts::memoryOfBoth(const std::vector<CompareWindow>& windows,
                                   const std::vector<LegendEntry>& sides)
{
    ChartSpec spec = alignedCurves(windows, sides, AxisKind::Bytes,
                                   [](const DeviceFigures& figures, TimeRange range, int pixels) {
                                       return highestInBins(MemorySource(figures).curve(), range, pixels / 2);
                                   });
    spec.hover = [=](double x, double) {
        QStringList lines;
        for (const std::size_t side : {0, 1}) {
            if (const std::optional<TimeRange> shown = windows[side].shown)
                lines += sides[side].title + QStringLiteral(": ") +
                         bytesAt(MemorySource(*windows[side].figures).curve(), shown->start + std::llround(x));
        }
        return toolTipText(tr("Memory at %1").arg(durationText(std::llround(x))), lines);
    };
    return spec;
}

ChartSpec TimeCharts::histogram(const Histogram& histogram, const QColor& colour)
{
    const auto width = static_cast<double>(histogram.binWidth);
    const ChartSpan bins{
        static_cast<double>(histogram.from),
        static_cast<double>(histogram.from + histogram.binWidth * std::ssize(histogram.counts))};
    const double margin = width * std::max(0.5, (12.0 - static_cast<double>(histogram.counts.size())) / 2);
    ChartSpec spec{.yKind = AxisKind::Count,
                   .bounds = {std::max(0.0, bins.from - margin), bins.to + margin},
                   .narrowest = 3 * width};
    spec.frame = [=](ChartSpan, int) {
        ChartSeries bars = binnedSeries(ChartSeries::Style::Bars, colour, bins, histogram.counts);
        bars.width *= 0.88;
        return ChartFrame{{bars}, highestOf(bars) * 1.08};
    };
    spec.hover = [=](double x, double) {
        if (x < bins.from || x >= bins.to)
            return QString();
        const auto bin = static_cast<Nanos>((x - bins.from) / width);
        const Nanos from = histogram.from + bin * histogram.binWidth;
        const auto edge = [&](Nanos time) {
            return qt(formatTick(time, histogram.binWidth, from + histogram.binWidth));
        };
        return toolTipText(opsText(histogram.counts[bin]),
                           {tr("from %1 to %2").arg(edge(from), edge(from + histogram.binWidth))});
    };
    return spec;
}

} // namespace npuscope
