#include "ops/coverage.h"

namespace npuscope {

void Coverage::reserve(std::size_t ranges)
{
    m_pieces.reserve(ranges);
    m_before.reserve(ranges / piecesPerSum + 1);
}

std::span<const TimeRange> Coverage::piecesIn(TimeRange range) const
{
    const auto first = std::ranges::upper_bound(m_pieces, range.start, {}, &TimeRange::end);
    return {first, std::ranges::lower_bound(first, m_pieces.end(), range.end, {}, &TimeRange::start)};
}

Coverage Coverage::without(const Coverage& other) const
{
    Coverage rest;
    std::size_t next = 0;
    for (TimeRange piece : m_pieces) {
        next = lowerBoundNear(other.m_pieces, next, piece.start, &TimeRange::end);
        for (const TimeRange cut : other.pieces().subspan(next)) {
            if (cut.start >= piece.end)
                break;
            rest.add({piece.start, cut.start});
            piece.start = cut.end;
        }
        rest.add(piece);
    }
    return rest;
}

Nanos Coverage::gapBefore(Nanos time, std::size_t& hint) const
{
    hint = lowerBoundNear(m_pieces, hint, time, &TimeRange::start);
    return hint == 0 ? 0 : std::max<Nanos>(0, time - m_pieces[hint - 1].end);
}

Nanos Coverage::until(Nanos time, std::size_t& hint) const
{
    const std::size_t next = lowerBoundNear(m_pieces, hint, time, &TimeRange::start);
    hint = std::max<std::size_t>(next, 1) - 1;
    if (next == 0)
        return 0;
    Nanos covered = m_before[hint / piecesPerSum];
    for (std::size_t piece = hint - hint % piecesPerSum; piece < hint; ++piece)
        covered += m_pieces[piece].length();
    return covered + std::min(time, m_pieces[hint].end) - m_pieces[hint].start;
}

std::vector<float> Coverage::shares(TimeRange range, int count) const
{
    std::vector<float> result;
    result.reserve(std::max(count, 0));
    Nanos from = range.start;
    std::size_t hint = m_pieces.size();
    Nanos before = until(from, hint);
    for (int bin = 1; bin <= count; ++bin) {
        const Nanos to = range.start + static_cast<Nanos>(static_cast<double>(range.length()) * bin / count);
        const Nanos after = until(to, hint);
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
