#pragma once

#include "compare/comparison.h"
#include "compare/shared_part.h"
#include "export/outline.h"
#include "present/table.h"

namespace npuscope {

struct ComparisonReport {
    std::string baseName;
    std::string otherName;
    Comparison comparison;
    OpDifferences ops;
    /// For sides that did different work, where they have one.
    std::optional<SharedPart> sharedPart{};
};

/// With the `top` largest op differences.
ReportOutline outlineOf(const ComparisonReport& report, std::size_t top);

std::string comparisonAsJson(const ComparisonReport& report);

/// The windows, the causes and the ops in one table, told apart by its first column.
Table comparisonAsTable(const ComparisonReport& report);

} // namespace npuscope
