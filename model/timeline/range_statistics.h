#pragma once

#include "present/table.h"
#include "timeline/device_view.h"

namespace npuscope {

/// What ran in a range, with every event clipped to it.
struct RangeStatistics {
    /// By op type and unit, or for a capture with no ops by slice name. Largest first.
    Table table;
    /// For each row, its longest event.
    std::vector<EventRef> longest;
    /// Clipped durations added up: overlapping ops each count in full.
    Tally summed;
    /// Elapsed time with any op running.
    Nanos busy = 0;
};

RangeStatistics measureRange(const DeviceView& view, TimeRange range);

} // namespace npuscope
