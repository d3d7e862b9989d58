#pragma once

#include "timeline/device_view.h"

namespace npuscope {

struct RangeLine {
    std::string_view name;
    std::optional<Unit> unit;
    Tally tally;
    EventRef longest;
    Nanos longestTime = -1;
};

/// What ran in a range, with every event clipped to it.
struct RangeStatistics {
    /// By op type and unit, or by slice name. Largest first.
    std::vector<RangeLine> lines;
    /// Clipped durations added up: overlapping ops each count in full.
    Tally summed;
    /// Elapsed time with any op running.
    Nanos busy = 0;
};

/// With `ofHost`, and for a capture with no ops, of the calls on the host.
RangeStatistics measureRange(const DeviceView& view, TimeRange range, bool ofHost = false);

} // namespace npuscope
