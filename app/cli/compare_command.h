#pragma once

#include "cli/input.h"
#include "cli/output.h"

namespace npuscope {

struct CompareSideOptions {
    InputOptions input;
    /// `typical`, `step:N`, `range:NAME` or `all`; empty for the default.
    std::string window;
};

struct CompareOptions {
    CompareSideOptions base;
    CompareSideOptions other;
    /// Empty for the default.
    std::string by;
    /// `BASE_KEY=NEW_KEY`
    std::vector<std::string> pairs;
    int top = 15;
    std::optional<double> failAbove;
};

/// Throws `UsageError`, `InputError` or `OutputError`.
Exit runCompare(const CompareOptions& options, const OutputOptions& output, const Console& console);

/// A page on the base or, if there is a second path, on the comparison.
void runReport(const CompareOptions& options, const OutputOptions& output, const Console& console);

} // namespace npuscope
