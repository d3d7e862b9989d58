#pragma once

#include "compare/series.h"
#include "export/comparison_writers.h"
#include "job/rank_summary.h"
#include "job/run.h"
#include "present/catalogue.h"
#include "workspace/workspace.h"

namespace npuscope {

// One self-contained HTML page, with the plan, findings, charts and tables. Both may read files, and throw as
// the workspace does.

/// The charts and hotspots are those of `ranks[shown]` or, without `shown`, of the rank that limits the job.
std::string runReport(Workspace& workspace, const RunPtr& run, std::span<const RankPtr> ranks,
                      std::optional<std::size_t> shown, Progress& progress, Translator translate);
/// The comparison, then each of its runs.
std::string comparisonReport(Workspace& workspace, const ComparisonAnswer& report, const RunPtr& base,
                             const RunPtr& other, Progress& progress, Translator translate);

std::string seriesReport(const Series& series, Translator translate);

} // namespace npuscope
