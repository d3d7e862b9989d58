#pragma once

#include "device/device_figures.h"
#include "findings/finding.h"
#include "logs/log_figures.h"

namespace npuscope {

/// Runs every rule. Of a rule that fires on several devices, the costliest is kept.
/// `log` is of the run's main log, and empty if it has none.
Diagnosis diagnose(const Run& run, std::span<const FiguresPtr> devices, const LogFigures& log);

/// The rules that need a device's ops, for `DeviceOutline::findings`.
std::map<std::string, std::optional<Finding>, std::less<>> checkOpRules(const Run& run,
                                                                        const FiguresPtr& device);

/// The figures of `mainLog(run)` under the run's options; empty if it has no log.
LogFigures analyseMainLog(const Run& run);

} // namespace npuscope
