#pragma once

#include "device/device_figures.h"
#include "job/run.h"

namespace npuscope {

std::string summaryAsText(const Run& run, std::span<const FiguresPtr> devices);

} // namespace npuscope
