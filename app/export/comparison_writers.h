#pragma once

#include "export/outline.h"
#include "present/table.h"
#include "questions/comparison_questions.h"

namespace npuscope {

/// The outline lists the `top` largest op differences.
ReportOutline outlineOf(const ComparisonAnswer& report, std::size_t top);

std::string comparisonAsJson(const ComparisonAnswer& report, Translator translate);

/// The windows, the causes and the ops in one table, told apart by its first column. A comparison by layer
/// gives the layers' parts with their paired kernels instead.
Table comparisonAsTable(const ComparisonAnswer& report);

} // namespace npuscope
