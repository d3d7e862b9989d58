#pragma once

#include "device/device_figures.h"
#include "findings/finding.h"
#include "job/run.h"

#include <map>

namespace npuscope {

/// What stands for a rank of a large job while it is off screen.
struct DeviceOutline {
    DeviceTotals totals;
    /// By the id of each rule on ops that had its evidence.
    std::map<std::string, std::optional<Finding>, std::less<>> findings;
};

/// `whole` with only its steps, its collectives and a `DeviceOutline` for each device. `run` has the
/// attachments and options that findings rest on.
NewCapture outlineCapture(const CapturePtr& whole, const Run& run);

inline bool isOutline(const Capture& capture)
{
    return !capture.devices.empty() && capture.devices.front().outline;
}

} // namespace npuscope
