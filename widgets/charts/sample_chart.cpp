#include "charts/sample_chart.h"

#include "present/quantities.h"
#include "style/text.h"

#include <cmath>

namespace npuscope {
namespace {

QString sampleText(double value, AxisKind kind)
{
    if (!std::isfinite(value))
        return QStringLiteral("–");
    switch (kind) {
    case AxisKind::Time: return durationText(std::llround(value));
    case AxisKind::Bytes: return qt(formatBytes(std::llround(value)));
    case AxisKind::Share: return qt(formatShare(value, 0));
    default: return QString::number(value, 'g', 6);
    }
}

ChartSeries traceOf(const SampleLine& line, ChartSpan span, int pixels, ChartFrame& frame)
{
    ChartSeries series{ChartSeries::Style::Steps, line.entry.colour};
    const auto first = static_cast<std::size_t>(std::max(0.0, span.from));
    const std::size_t last = std::min(line.values.size(), static_cast<std::size_t>(std::max(0.0, span.to + 2)));
    const auto stride = static_cast<std::size_t>(std::max(1.0, span.length() / std::max(pixels, 1)));
    for (std::size_t from = first; from < last; from += stride) {
        double lowest = HUGE_VAL;
        double highest = -HUGE_VAL;
        const std::size_t to = std::min(from + stride, last);
        for (std::size_t index = from; index < to; ++index) {
            const double value = line.values[index];
            if (!std::isfinite(value))
                continue;
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
            if (index >= line.warmup || last <= line.warmup) {
                frame.top = std::max(frame.top, value * 1.1);
                frame.bottom = std::clamp(value * 1.1, -1e18, frame.bottom);
            }
        }
        if (lowest > highest)
            continue;
        series.add(static_cast<double>(from) - 0.5, highest);
        series.add(static_cast<double>(to) - 0.501, lowest);
    }
    return series;
}

} // namespace

ChartSpec sampleChart(std::vector<SampleLine> lines, AxisKind kind, const std::vector<ChartLevel>& levels)
{
    const auto shared = std::make_shared<const std::vector<SampleLine>>(std::move(lines));
    ChartSpec spec{.xKind = AxisKind::Index, .yKind = kind, .bounds = {-0.5, 0.5}};
    for (const SampleLine& line : *shared) {
        spec.bounds.to = std::max(spec.bounds.to, static_cast<double>(line.values.size()) - 0.5);
        if (!line.entry.title.isEmpty())
            spec.legend.push_back(line.entry);
    }
    spec.numberAt = [shared](int index) -> std::optional<std::int64_t> {
        if (shared->empty() || shared->front().numbers.empty())
            return index < 0 ? std::nullopt : std::optional(index + 1);
        const std::vector<std::int64_t>& numbers = shared->front().numbers;
        return index >= 0 && index < std::ssize(numbers) ? std::optional(numbers[index]) : std::nullopt;
    };
    spec.frame = [shared, kind, levels](ChartSpan span, int pixels) {
        ChartFrame frame{.top = 0, .levels = levels};
        for (const ChartLevel& level : levels)
            frame.top = std::max(frame.top, level.y * 1.1);
        for (const SampleLine& line : *shared)
            frame.series.push_back(traceOf(line, span, pixels, frame));
        if (kind != AxisKind::Share && frame.top > 0)
            frame.top = std::min(frame.top, 1e18);
        else
            frame.top = frame.bottom < 0 ? -frame.bottom / 20 : 1;
        return frame;
    };
    spec.hover = [shared, kind, numberAt = spec.numberAt](double x, double) {
        const auto index = static_cast<std::size_t>(std::max(0.0, std::round(x)));
        QStringList texts{QStringLiteral("#%1").arg(numberAt(static_cast<int>(index)).value_or(index + 1))};
        for (const SampleLine& line : *shared) {
            if (index < line.values.size())
                texts += (line.entry.title + u' ' + sampleText(line.values[index], kind)).trimmed();
        }
        return texts.join(u'\n');
    };
    return spec;
}

} // namespace npuscope
