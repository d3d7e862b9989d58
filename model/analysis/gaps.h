#pragma once

#include "analysis/coverage.h"

namespace npuscope {

/// The stretches of `range` that `busy` leaves free, in order.
inline std::vector<TimeRange> gapsIn(const Coverage& busy, TimeRange range)
{
    std::vector<TimeRange> gaps;
    Nanos from = range.start;
    for (const TimeRange piece : busy.piecesIn(range)) {
        if (piece.start > from)
            gaps.push_back({from, piece.start});
        from = piece.end;
    }
    if (from < range.end)
        gaps.push_back({from, range.end});
    return gaps;
}

} // namespace npuscope
