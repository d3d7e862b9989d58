#include "charts/step_charts.h"

#include "style/text.h"
#include "style/theme.h"

namespace npuscope {
namespace {

/// Groups the steps in view so that a bar is at least three pixels wide.
struct StepBuckets {
    StepBuckets(ChartSpan view, double perPixel, std::size_t count)
        : size(static_cast<std::size_t>(std::max(1.0, std::ceil(perPixel * 3)))),
          first(static_cast<std::size_t>(std::max(0.0, std::round(view.from))) / size * size),
          last(std::min(count, static_cast<std::size_t>(std::max(0.0, view.to + 1.5))))
    {
    }

    std::size_t tallestAt(std::size_t step, const std::vector<double>& heights) const
    {
        const auto from = heights.begin() + step / size * size;
        return std::max_element(from, from + std::min<std::size_t>(size, heights.end() - from)) -
               heights.begin();
    }
    double middleOf(std::size_t bucket) const
    {
        return static_cast<double>(bucket) + static_cast<double>(size - 1) / 2;
    }

    std::size_t size;
    std::size_t first;
    std::size_t last;
};

ChartSpec stepAxis(std::size_t count, AxisKind kind)
{
    // A lone step does not become one bar as wide as the chart.
    const double margin = count < 6 ? (6.0 - static_cast<double>(count)) / 2 : 0;
    return {.xKind = AxisKind::Index,
            .yKind = kind,
            .bounds = {-0.6 - margin, static_cast<double>(count) - 0.4 + margin},
            .narrowest = 4};
}

std::optional<std::size_t> stepUnder(double x, std::size_t count)
{
    const double step = std::round(x);
    return step >= 0 && step < static_cast<double>(count) ? std::optional(static_cast<std::size_t>(step))
                                                          : std::nullopt;
}

StepTimes stepTimesOf(const DeviceView& view)
{
    return view.figures ? view.figures->steps : analyseSteps(view.steps());
}

std::vector<double> durationsOf(const DeviceView& view)
{
    std::vector<double> durations;
    for (const Step& step : view.steps())
        durations.push_back(static_cast<double>(step.duration));
    return durations;
}

} // namespace

ChartSpec StepCharts::stacked(const ViewPtr& view, StepStacks stacks, const Open& open)
{
    const bool ofStepTime = stacks.measure == StepStacks::Measure::StepTime;
    const AxisKind kind = stacks.measure == StepStacks::Measure::OpCount ? AxisKind::Count : AxisKind::Time;
    struct Data {
        StepStacks stacks;
        StepTimes times;
        std::vector<double> heights;
    };
    const auto data = std::make_shared<Data>(Data{std::move(stacks), stepTimesOf(*view)});
    data->heights = data->stacks.heights();
    std::vector<bool> used(data->stacks.layers.size());
    for (const std::vector<double>& values : data->stacks.values) {

        for (std::size_t layer = 0; layer < values.size(); ++layer)
            used[layer] = used[layer] || values[layer] > 0;
    }
    const std::size_t count = data->heights.size();
    ChartSpec spec = stepAxis(count, kind);
    for (std::size_t layer = 0; layer < used.size(); ++layer) {
        if (used[layer])
            spec.legend.push_back(
                {qt(data->stacks.layers[layer].title), theme().of(data->stacks.layers[layer].colour)});
    }
    // Open on the covered steps, with enough of the others to show that they go on.
    if (const StepTimes& times = data->times; times.coveredCount > 0 && times.coveredCount * 3 < count) {
        const double first =
            static_cast<double>(times.warmup.empty() ? times.steady.front() : times.warmup.front());
        spec.opening = {
            first - 0.6,
            std::max(static_cast<double>(times.steady.back()) + (ofStepTime ? 6.6 : 0.6), first + 5)};
    }
    spec.spanOf = [view](TimeRange range) { return spanOf(*view, range); };
    spec.numberAt = [view](int index) {
        return index >= 0 && index < std::ssize(view->steps()) ? std::optional(view->steps()[index].number)
                                                               : std::nullopt;
    };
    spec.frame = [data, count, ofStepTime](ChartSpan span, int pixels) {
        const StepBuckets buckets(span, span.length() / pixels, count);
        ChartFrame frame{.top = scaleWithoutWarmup(data->heights, data->times, buckets.first, buckets.last)};
        const double width = static_cast<double>(buckets.size) *
                             (span.length() / static_cast<double>(buckets.size) * 5 < pixels ? 0.78 : 1);
        for (const ChartLayer& layer : data->stacks.layers)
            frame.series.push_back({ChartSeries::Style::StackedBars, theme().of(layer.colour), width});
        for (std::size_t bucket = buckets.first; bucket < buckets.last; bucket += buckets.size) {
            const std::vector<double>& values = data->stacks.values[buckets.tallestAt(bucket, data->heights)];
            double room = frame.top;
            for (std::size_t layer = 0; layer < values.size(); room -= frame.series[layer++].y.back())
                frame.series[layer].add(buckets.middleOf(bucket), std::min(values[layer], room));
        }
        QStringList offScale;
        for (const std::size_t step : data->times.warmup) {
            if (ofStepTime && step >= buckets.first && step < buckets.last && data->heights[step] > frame.top &&
                offScale.size() < 4)
                offScale += durationText(static_cast<Nanos>(data->heights[step]));
        }
        if (!offScale.empty())
            frame.remark = tr("↑ warm-up: %1").arg(offScale.join(u", "));
        return frame;
    };
    const auto stepAtPointer = [data, count](double x, double perPixel) {
        const std::optional<std::size_t> step = stepUnder(x, count);
        return step ? std::optional(StepBuckets({}, perPixel, count).tallestAt(*step, data->heights))
                    : std::nullopt;
    };
    spec.hover = [=](double x, double perPixel) {
        const std::optional<std::size_t> index = stepAtPointer(x, perPixel);
        if (!index)
            return QString();
        QStringList lines{data->times.isWarmup(*index) ? tr("Warm-up, set aside") : QString()};
        for (std::size_t layer = 0; layer < data->stacks.layers.size(); ++layer) {
            if (const auto value = static_cast<std::int64_t>(data->stacks.values[*index][layer]); value > 0)
                lines += qt(data->stacks.layers[layer].title) + QStringLiteral(": ") +
                         (kind == AxisKind::Time ? durationText(value) : opsText(value));
        }
        const Step& step = view->steps()[*index];
        if (step.kind != StepKind::Plain)
            lines.prepend(qt(step.tokens ? joined(" · ", {nameOfKind(step.kind),
                                                          countedMessage("kind.tokens", *step.tokens)})
                                         : nameOfKind(step.kind)));
        return toolTipText(tr("Step %1 · %2").arg(step.number).arg(durationText(step.duration)), lines);
    };
    spec.click = [=](double x, double perPixel) {
        if (const std::optional<std::size_t> index = stepAtPointer(x, perPixel))
            open(*index);
    };
    return spec;
}

ChartSpec StepCharts::ofBoth(const std::array<ViewPtr, 2>& views, const std::vector<LegendEntry>& sides)
{
    const std::array heights{durationsOf(*views[0]), durationsOf(*views[1])};
    const std::array times{stepTimesOf(*views[0]), stepTimesOf(*views[1])};
    const std::size_t count = std::max(heights[0].size(), heights[1].size());
    ChartSpec spec = stepAxis(count, AxisKind::Time);
    if (const std::size_t fewer = std::min(heights[0].size(), heights[1].size()); fewer * 3 < count)
        spec.opening = {-0.6, static_cast<double>(std::max<std::size_t>(fewer * 3, 12))};
    spec.numberAt = [count](int index) {
        return index >= 0 && index < static_cast<int>(count) ? std::optional<std::int64_t>(index + 1)
                                                             : std::nullopt;
    };
    spec.frame = [=](ChartSpan span, int pixels) {
        ChartFrame frame{.top = 0};
        bool offScale = false;
        for (const std::size_t side : {0, 1}) {
            const StepBuckets inView(span, 0, heights[side].size());
            frame.top =
                std::max(frame.top, scaleWithoutWarmup(heights[side], times[side], inView.first, inView.last));
        }
        for (const std::size_t side : {0, 1}) {
            const StepBuckets buckets(span, 1.6 * span.length() / pixels, heights[side].size());
            const double half = static_cast<double>(buckets.size) * 0.42;
            ChartSeries& bars =
                frame.series.emplace_back(ChartSeries{ChartSeries::Style::Bars, sides[side].colour, half});
            for (std::size_t bucket = buckets.first; bucket < buckets.last; bucket += buckets.size) {
                const double height = heights[side][buckets.tallestAt(bucket, heights[side])];
                offScale = offScale || height > frame.top;
                bars.add(buckets.middleOf(bucket) + (side == 0 ? -half : half) / 2,
                         std::min(height, frame.top));
            }
        }
        frame.remark = offScale ? tr("↑ warm-up") : QString();
        return frame;
    };
    spec.hover = [=](double x, double) {
        QStringList lines;
        for (const std::size_t side : {0, 1}) {
            if (const std::optional<std::size_t> index = stepUnder(x, heights[side].size())) {
                const Step& step = views[side]->steps()[*index];
                lines += tr("%1, step %2: %3")
                             .arg(sides[side].title, QString::number(step.number), durationText(step.duration));
            }
        }
        return lines.empty() ? QString() : toolTipText(tr("Step time"), lines);
    };
    return spec;
}

std::optional<ChartSpan> StepCharts::spanOf(const DeviceView& view, std::optional<TimeRange> range)
{
    std::optional<ChartSpan> span;
    for (std::size_t index = 0; range && index < view.steps().size(); ++index) {
        if (const Step& step = view.steps()[index]; step.start && step.range().overlaps(*range))
            span = {span ? span->from : static_cast<double>(index) - 0.5, static_cast<double>(index) + 0.5};
    }
    return span;
}

} // namespace npuscope
