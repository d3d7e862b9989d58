#pragma once

#include "timeline/device_view.h"

namespace npuscope {

/// A stretch of the window in which no op ran.
struct IdleGap {
    TimeRange range;
    std::optional<Row> before;
    std::optional<Row> after;
    /// The host call that best accounts for it: the shortest that covers half of it, else the one that covers
    /// most.
    std::optional<EventRef> host;
};

/// Longest first. Only for a view with a device.
std::vector<IdleGap> longestIdleGaps(const DeviceView& view, std::size_t limit);

} // namespace npuscope
