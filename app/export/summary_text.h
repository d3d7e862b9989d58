#pragma once

#include "analysis/device_figures.h"
#include "analysis/table.h"

namespace npuscope {

std::string summaryAsText(const Run& run, std::span<const FiguresPtr> devices);

/// Which of a log's samples its median is of.
std::string describeLogSteps(std::size_t samples, std::size_t warmup, const std::string& dialect);
/// A step time in ms and, with a batch size, samples a second; with a target, whether it is met.
std::string describePace(Nanos step, const RunOptions& options);

} // namespace npuscope
