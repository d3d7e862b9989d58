#pragma once

#include "base/column.h"
#include "base/nanos.h"

#include <optional>
#include <span>
#include <vector>

namespace npuscope {

/// A union of time ranges that tells in O(log n) how much of any range it covers.
class Coverage {
public:
    // Ranges come in order of start.
    Coverage() = default;
    explicit Coverage(std::span<const TimeRange> ranges)
    {
        for (const TimeRange range : ranges)
            add(range);
    }
    void add(TimeRange range)
    {
        if (range.length() <= 0)
            return;
        if (!m_pieces.empty() && range.start <= m_pieces.back().end) {
            m_total += std::max<Nanos>(0, range.end - m_pieces.back().end);
            m_pieces.back().end = std::max(m_pieces.back().end, range.end);
            return;
        }
        if (m_pieces.size() % piecesPerSum == 0)
            appendTo(m_before, m_total);
        appendTo(m_pieces, range);
        m_total += range.length();
    }
    void reserve(std::size_t ranges);

    std::span<const TimeRange> pieces() const { return m_pieces; }
    /// The pieces that overlap `range`.
    std::span<const TimeRange> piecesIn(TimeRange range) const;
    Nanos total() const { return m_total; }
    Nanos within(TimeRange range) const
    {
        std::size_t hint = m_pieces.size();
        return within(range, hint);
    }
    /// This overload is for many ranges in order: the search starts at `hint`, which is left ready for the
    /// next.
    Nanos within(TimeRange range, std::size_t& hint) const
    {
        // An op mostly lies inside the same step as the op before it.
        if (hint < m_pieces.size() && m_pieces[hint].start <= range.start && range.start <= range.end &&
            range.end <= m_pieces[hint].end)
            return range.length();
        const Nanos before = until(range.start, hint);
        return until(range.end, hint) - before;
    }
    /// The time that this covers and `other` does not.
    Coverage without(const Coverage& other) const;
    /// The uncovered time that ends at `time`; zero if nothing came before it.
    Nanos gapBefore(Nanos time) const
    {
        std::size_t hint = m_pieces.size();
        return gapBefore(time, hint);
    }
    Nanos gapBefore(Nanos time, std::size_t& hint) const;
    /// The covered share of each of `count` equal bins of `range`.
    std::vector<float> shares(TimeRange range, int count) const;

private:
    static constexpr std::size_t piecesPerSum = 4;

    Nanos until(Nanos time, std::size_t& hint) const;

    std::vector<TimeRange> m_pieces;
    /// The covered time before every `piecesPerSum`th piece.
    std::vector<Nanos> m_before;
    Nanos m_total = 0;
};

} // namespace npuscope
