#include "charts/axis_ticks.h"

#include "base/statistics.h"
#include "present/quantities.h"
#include "style/text.h"

#include <bit>
#include <cmath>

namespace npuscope {

QMap<double, QString> axisTicks(AxisKind kind, ChartSpan span, int count, const NumberAt& numberAt)
{
    QMap<double, QString> ticks;
    if (kind == AxisKind::Share) {
        for (int percent = 0; percent <= 100; percent += count >= 5 ? 25 : 50)
            ticks[percent / 100.0] = qt(formatShare(percent / 100.0, 0));
        return ticks;
    }
    if (kind == AxisKind::Real) {
        // Counted in hundredths of the span's order of magnitude, to round as whole numbers do.
        const double unit = std::pow(10.0, std::floor(std::log10(span.length())) - 2);
        const double step =
            unit * static_cast<double>(roundStep(std::llround(span.length() / unit / std::max(count, 1))));
        for (int tick = static_cast<int>(std::ceil(span.from / step));
             tick <= 2 * count + 2 && tick * step <= span.to; ++tick)
            ticks[tick * step] = QString::number(tick * step, 'g', 6);
        return ticks;
    }
    const auto least = static_cast<std::int64_t>(std::ceil(span.length() / std::max(count, 1)));
    const std::int64_t step = kind == AxisKind::Bytes
                                  ? static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(least)))
                                  : roundStep(least);
    // Round step numbers make better ticks than round positions.
    const std::int64_t shift = numberAt ? numberAt(0).value_or(0) : 0;
    const auto first = static_cast<std::int64_t>(
                           std::ceil((span.from + static_cast<double>(shift)) / static_cast<double>(step))) *
                           step -
                       shift;
    for (std::int64_t value = first; static_cast<double>(value) <= span.to; value += step) {
        const std::optional<std::int64_t> number = numberAt ? numberAt(static_cast<int>(value)) : value;
        if (!number)
            continue;
        const auto magnitude = static_cast<Nanos>(std::max(std::abs(span.from), std::abs(span.to)));
        ticks[static_cast<double>(value)] =
            kind == AxisKind::Time ? (value == 0 ? QStringLiteral("0") : qt(formatTick(value, step, magnitude)))
            : kind == AxisKind::Bytes ? qt(formatBytes(value))
            : numberAt                ? QString::number(*number)
                                      : countText(value);
    }
    return ticks;
}

} // namespace npuscope
