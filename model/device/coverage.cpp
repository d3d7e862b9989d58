#include "device/coverage.h"

#include "base/column.h"

namespace npuscope {

void Coverage::add(TimeRange range)
{
    if (range.length() <= 0)
        return;
    if (!m_pieces.empty() && range.start <= m_pieces.back().end) {
        m_pieces.back().end = std::max(m_pieces.back().end, range.end);
        return;
    }
    appendTo(m_before, total());
    appendTo(m_pieces, range);
}

std::span<const TimeRange> Coverage::piecesIn(TimeRange range) const
{
    const auto first = std::ranges::upper_bound(m_pieces, range.start, {}, &TimeRange::end);
    return {first, std::ranges::lower_bound(first, m_pieces.end(), range.end, {}, &TimeRange::start)};
}

Nanos Coverage::gapBefore(Nanos time) const
{
    const std::span<const TimeRange> earlier = piecesIn({-latestTime, time});
    return earlier.empty() ? 0 : std::max<Nanos>(0, time - earlier.back().end);
}

Nanos Coverage::until(Nanos time) const
{
    const auto next = std::ranges::lower_bound(m_pieces, time, {}, &TimeRange::start) - m_pieces.begin();
    if (next == 0)
        return 0;
    const TimeRange last = m_pieces[next - 1];
    return m_before[next - 1] + std::min(time, last.end) - last.start;
}

std::vector<float> Coverage::shares(TimeRange range, int count) const
{
    std::vector<float> result;
    result.reserve(std::max(count, 0));
    Nanos from = range.start;
    Nanos before = until(from);
    for (int bin = 1; bin <= count; ++bin) {
        const Nanos to = range.start + static_cast<Nanos>(static_cast<double>(range.length()) * bin / count);
        const Nanos after = until(to);
        // Bins narrower than a nanosecond show the nanosecond they lie in.
        const double share = to > from ? static_cast<double>(after - before) / static_cast<double>(to - from)
                                       : static_cast<double>(within({from, from + 1}));
        result.push_back(static_cast<float>(share));
        from = to;
        before = after;
    }
    return result;
}

} // namespace npuscope
