#pragma once

#include "device/device_figures.h"

namespace npuscope {

// Phrases that the window and the command line share.

/// "48 steady steps, 2 warm-up set aside"
std::string describeSteps(const StepTimes& times, std::size_t stepCount);
/// "96 peaks, typically 88 % high, 32.0 ms long and 287 ms apart"
std::string describePeaks(const Peaks& peaks);
/// "Ascend 910 · raw job"
std::string describeSource(const Run& run);

} // namespace npuscope
