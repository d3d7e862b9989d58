#pragma once

#include "export/comparison_writers.h"
#include "job/run.h"

namespace npuscope {

// One self-contained HTML page, with findings, charts and tables.

/// The charts and hotspots are those of `devices[shown]`.
std::string runReport(const Run& run, std::span<const FiguresPtr> devices, std::size_t shown = 0);
/// The comparison, then each of its runs.
std::string comparisonReport(const ComparisonReport& report, const Run& base, const Run& other);

} // namespace npuscope
