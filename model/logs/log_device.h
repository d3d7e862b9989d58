#pragma once

#include "device/device_figures.h"
#include "logs/log_figures.h"

namespace npuscope {

/// The steps of a log as a device with no ops, so that it charts and compares as a profile's steps
/// do. Null if the log has no step samples.
FiguresPtr figuresOfLog(const LogFigures& log);

} // namespace npuscope
