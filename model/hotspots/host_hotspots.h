#pragma once

#include "device/device_figures.h"

#include <map>

namespace npuscope {

/// The host calls of one name.
struct HostHotspot {
    std::string name;
    std::int64_t count = 0;
    /// The time outside the calls that they make.
    Nanos selfTime = 0;
    /// The time with the calls that they make. A call inside another of its name counts once.
    Nanos time = 0;
    /// The call with the most self time.
    SliceRef longest;
};

/// Sums the calls of the threads that run the model or launch its ops, and sorts them by self time. Calls are
/// clipped to `range`. O(n) in the slices.
std::vector<HostHotspot> findHostHotspots(const Capture& capture, std::optional<TimeRange> range);

/// The idle time that one host call, made from one line of the model, is the cause of.
struct IdleCause {
    BudgetLine line = BudgetLine::IdleOther;
    /// The framework's op or the runtime's call. Outside those, the innermost Python function. Empty if none
    /// was recorded.
    std::string call;
    SliceRole role = SliceRole::None;
    /// The innermost frame outside the framework. Empty if no stack was recorded.
    std::string modelLine;
    /// Whether the host had already sent the next op to the device.
    bool wasLaunched = false;
    /// The gaps that it has a part in, and its time in them.
    Tally tally;
    /// The gap in which it has its longest stretch.
    TimeRange longestGap;
};

/// The causes of the idle time in `ranges`, longest first. The ranges are in order of start. `only` keeps the
/// causes of one line of the budget.
std::vector<IdleCause> findIdleCauses(const DeviceFigures& figures, std::span<const TimeRange> ranges,
                                      std::optional<BudgetLine> only = {});

/// A stretch of the window in which no op ran.
struct IdleGap {
    TimeRange range;
    std::optional<Row> before;
    std::optional<Row> after{};
    /// The first of the causes that `findIdleCauses` gives for the gap, passing over time with no recorded
    /// call.
    std::optional<IdleCause> cause{};
};

/// The longest gaps in the device's window, longest first.
std::vector<IdleGap> longestIdleGaps(const DeviceFigures& figures, std::size_t limit);

/// One gap with all its causes, longest first.
struct ExplainedGap : IdleGap {
    std::vector<IdleCause> causes;
};
ExplainedGap explainIdleGap(const DeviceFigures& figures, TimeRange gap);

/// The same causes as `findIdleCauses` gives, but told apart by line of the budget and call alone. It reads no
/// stacks and keeps no pieces, and so is far quicker.
std::vector<IdleCause> findIdleCalls(const DeviceFigures& figures, std::span<const TimeRange> ranges);

/// Sums the time of `findIdleCalls` by `call`, where there is one.
std::map<std::string, Nanos> sumIdleTimeByCall(const DeviceFigures& figures, std::span<const TimeRange> ranges);

} // namespace npuscope
