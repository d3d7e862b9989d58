#pragma once

#include "analysis/device_figures.h"

namespace npuscope {

std::string summaryAsText(const Run& run, std::span<const FiguresPtr> devices);

} // namespace npuscope
