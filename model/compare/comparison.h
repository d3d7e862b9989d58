#pragma once

#include "compare/op_differences.h"
#include "compare/workload.h"

namespace npuscope {

enum class Verdict : std::uint8_t { Slower, Faster, Same, Uncertain };

/// The spelling in JSON.
std::string_view keyOf(Verdict verdict);

/// One row of the difference, in elapsed time.
struct Cause {
    /// A family, `communication_exposed`, `copies`, `idle`; or `unsplit`, where a side has no ops.
    std::string key;
    Nanos base = 0;
    Nanos other = 0;
    Nanos baseOnAiCpu = 0;
    Nanos otherOnAiCpu = 0;
    /// For a line of the budget. Its key is then that of the line or, where a side could not split that far, of
    /// its part.
    std::optional<BudgetLine> line{};
    bool isWholePart = false;

    Nanos delta() const { return other - base; }
    Nanos deltaOnAiCpu() const { return otherOnAiCpu - baseOnAiCpu; }
    /// Whether these kernels' time is counted under it.
    bool holds(const KernelTime& kernel) const;
};

/// Every difference is the other run minus the base.
struct Comparison {
    CompareWindow base;
    CompareWindow other;
    Verdict verdict = Verdict::Same;
    /// The largest difference that may be chance.
    Nanos noise = 0;
    /// Whether the sides are over a tenth apart and still within that noise. The verdict is then uncertain.
    bool isTooNoisy = false;
    /// Two sums are of such different numbers of calls that they may not be of the same work.
    bool hasUnequalCounts = false;
    /// Largest change first. They add up to `delta` exactly.
    std::vector<Cause> causes;
    /// The same difference by the lines of the budget. Empty unless both sides have one.
    std::vector<Cause> budgetCauses;
    std::vector<Trait> traits;
    /// Whether these are parts of runs that do different work, with no sign that they work on the same batch.
    /// The verdict is then uncertain.
    bool isPartOfUnequalRuns = false;
    /// Why the verdict is uncertain.
    std::vector<Message> reasons;
    /// What else the reader should know before trusting it.
    std::vector<Message> cautions;

    Nanos delta() const { return other.length - base.length; }
    std::optional<double> ratio() const;
    bool didDifferentWork() const { return verdict == Verdict::Uncertain && !isTooNoisy; }
    /// For a gate: more than `percent` slower, and not within the noise.
    bool isSlowerBy(double percent) const;
};

Comparison compareWindows(const CompareWindow& base, const CompareWindow& other);

/// Of the mean of its ranges. Nothing for a side without ops, or with some that could not be read.
std::optional<Budget> budgetOf(const CompareWindow& window);

} // namespace npuscope
