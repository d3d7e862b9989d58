#pragma once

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
    void add(TimeRange range);

    std::span<const TimeRange> pieces() const { return m_pieces; }
    /// The pieces that overlap `range`.
    std::span<const TimeRange> piecesIn(TimeRange range) const;
    Nanos total() const { return m_pieces.empty() ? 0 : m_before.back() + m_pieces.back().length(); }
    Nanos within(TimeRange range) const { return until(range.end) - until(range.start); }
    /// The uncovered time that ends at `time`; zero if nothing came before it.
    Nanos gapBefore(Nanos time) const;
    /// The covered share of each of `count` equal bins of `range`.
    std::vector<float> shares(TimeRange range, int count) const;

private:
    Nanos until(Nanos time) const;

    std::vector<TimeRange> m_pieces;
    std::vector<Nanos> m_before;
};

} // namespace npuscope
