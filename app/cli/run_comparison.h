#pragma once

#include "cli/input.h"
#include "export/comparison_writers.h"

namespace npuscope {

struct CompareSideOptions {
    InputOptions input;
    /// `typical`, a kind of step, `step:N`, `range:NAME` or `all`; empty for the default.
    std::string window;
    /// How many samples or tokens the window works on.
    std::optional<std::int64_t> batch;
    std::optional<std::int64_t> tokens;
};

struct CompareOptions {
    CompareSideOptions base;
    CompareSideOptions other;
    /// The key of the `Matching` is empty for the default.
    std::string by;
    /// `BASE_KEY=NEW_KEY`
    std::vector<std::string> pairs;
    bool sharedOnly = false;
    std::optional<int> layer;
};

struct ComparedRuns {
    RunPtr base;
    RunPtr other;
    ComparisonAnswer answer;
};

/// Reads only the two ranks that it compares, and diagnoses them if it `wantsFindings`. Throws `UsageError`,
/// `InputError` or `OutputError`.
ComparedRuns compareRuns(Inputs& inputs, const CompareOptions& options, bool wantsFindings = true);

/// Returns the figures of the first device that `input` chooses, else those of the run's log. Throws
/// `InputError` if the run has neither.
FiguresPtr comparableFigures(Inputs& inputs, const Run& run, const InputOptions& input,
                             std::optional<int> preferredRank);

} // namespace npuscope
