#pragma once

#include "device/device_figures.h"
#include "job/run.h"

namespace npuscope {

/// The steps of a run's main log as a device with no ops, so that it charts and compares as a profile's steps
/// do. Null if the log has no step samples.
FiguresPtr figuresOfLog(const Run& run);

} // namespace npuscope
