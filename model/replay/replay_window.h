#pragma once

#include "device/device_figures.h"

namespace npuscope {

/// Which steps a replay takes its few from.
enum class StepChoice : std::uint8_t {
    /// Slow steps count too, so a gain is one of the mean step.
    Steady,
    /// The steps whose mean is the typical step, which the budget and the plan are about.
    Typical
};

/// The few steps in a row that are replayed or, without steps, the time from the first op to the last.
struct ReplayWindow {
    /// Where the device did the work.
    TimeRange range;
    std::int64_t stepCount = 1;
    /// Where the host launched that work.
    TimeRange onHost;
    /// Whether the host marked the ends of `onHost`. If not, they are those of the launches.
    bool isMarked = false;
    /// The time whose events the replay needs. It holds both ranges.
    TimeRange reach;
};

/// When the host launched an op. An op with no launch goes by its start.
Nanos launchTimeOfOp(const DeviceRef& device, Row op);

/// The device must have a timeline with launches.
ReplayWindow chooseReplayWindow(const DeviceFigures& figures, StepChoice choice);

} // namespace npuscope
