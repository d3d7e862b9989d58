#pragma once

#include "compare/series.h"
#include "present/table.h"

namespace npuscope {

// A series of runs in words and tables.

/// Compares the last run with the first.
Message seriesHeadline(const Series& series);
/// A sentence for each run after the first, on what changed from the one before it.
std::vector<Message> seriesStory(const Series& series);

Table seriesRunTable(const Series& series);
/// A row for each line of the budget that any run has, and a column for each run.
Table seriesBudgetTable(const Series& series);
Table seriesOpTable(const Series& series);

} // namespace npuscope
