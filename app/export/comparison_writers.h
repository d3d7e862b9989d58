#pragma once

#include "compare/comparison.h"
#include "present/table.h"

namespace npuscope {

struct ComparisonReport {
    std::string baseName;
    std::string otherName;
    Comparison comparison;
    OpDifferences ops;
};

/// The parts of a report that text, Markdown and HTML share.
struct ReportOutline {
    std::string verdict;
    std::vector<std::string> remarks;
    std::vector<std::pair<std::string, Table>> sections;
};

ReportOutline outlineOf(const ComparisonReport& report, std::size_t top);

std::string comparisonAsJson(const ComparisonReport& report);
/// With the `top` largest op differences.
std::string comparisonAsText(const ComparisonReport& report, std::size_t top);
std::string comparisonAsMarkdown(const ComparisonReport& report, std::size_t top);
/// The windows, the causes and the ops in one table, told apart by its first column.
Table comparisonAsTable(const ComparisonReport& report);

} // namespace npuscope
