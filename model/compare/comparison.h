#pragma once

#include "compare/op_differences.h"
#include "compare/workload.h"
#include "layers/layer_map.h"

namespace npuscope {

enum class Verdict : std::uint8_t { Slower, Faster, Same, Uncertain };

/// The spelling in JSON.
std::string_view keyOf(Verdict verdict);

/// Why a verdict is uncertain. Where several hold, it is the first of these.
enum class Doubt : std::uint8_t {
    None,
    /// Part of a side could not be read.
    Incomplete,
    /// The sides have next to no op type in common.
    Unrelated,
    DifferentWork,
    /// The sides are parts of runs that do different work, with no sign that they work on the same batch.
    PartOfUnequalRuns,
    /// Two sums are of such different numbers of calls that they may not be of the same work.
    UnequalCounts,
    /// The sides are over a tenth apart and still within the noise.
    Noise
};

/// Whether each side's run is complete, as far as it was read. A window knows only its own capture.
struct CompleteRuns {
    bool base = true;
    bool other = true;
};

enum class WorkUnit : std::uint8_t { Sample, Token };

/// The spelling in JSON.
std::string_view keyOf(WorkUnit unit);

inline constexpr std::int64_t mostStatedWork = 999'999'999;

/// How much each side's window works on, as the user gave it. Both amounts are from 1 to `mostStatedWork`.
struct StatedWork {
    WorkUnit unit = WorkUnit::Sample;
    std::int64_t base = 1;
    std::int64_t other = 1;
};

/// One row of the difference, in elapsed time.
struct Cause {
    /// A family, `communication_exposed`, `copies`, `idle`; or `unsplit`, where a side has no ops.
    std::string key;
    Nanos base = 0;
    Nanos other = 0;
    Nanos baseOnAiCpu = 0;
    Nanos otherOnAiCpu = 0;
    /// The line of the budget, if the cause is one. `key` is then that of the line or, where a side could not
    /// split that far, of its part.
    std::optional<BudgetLine> line{};
    bool isWholePart = false;
    /// The part of the inferred layers, if the cause is one. `Between` stands for all ops outside the layers
    /// but the optimizer's.
    std::optional<LayerPart> layerPart{};

    Nanos delta() const { return other - base; }
    Nanos deltaOnAiCpu() const { return otherOnAiCpu - baseOnAiCpu; }
    /// Whether the kernels' time is counted under this cause.
    bool holds(const KernelTime& kernel) const;
};

/// Every difference is the other run minus the base.
struct Comparison {
    CompareWindow base;
    CompareWindow other;
    Verdict verdict = Verdict::Same;
    /// The largest difference that may be chance.
    Nanos noise = 0;
    Doubt doubt = Doubt::None;
    CompleteRuns complete;
    /// The largest change comes first. The causes add up to `delta` exactly.
    std::vector<Cause> causes;
    /// `delta` split by the lines of the budget. It is empty unless both sides have a budget.
    std::vector<Cause> budgetCauses;
    /// `delta` split by the parts of the layers. It is empty unless both sides have layers.
    std::vector<Cause> layerCauses;
    std::vector<Trait> traits;
    /// With it, `other` is scaled to the base's work, and so is every time of that side.
    std::optional<StatedWork> work;
    /// The doubt in words.
    std::vector<Message> reasons;
    /// What else the reader should know before trusting the verdict.
    std::vector<Message> cautions;

    Nanos delta() const { return other.length - base.length; }
    std::optional<double> ratio() const;
    bool didDifferentWork() const
    {
        return doubt != Doubt::None && doubt != Doubt::Incomplete && doubt != Doubt::Noise;
    }
    /// Whether not even the direction of the difference means anything, so that no gate may pass.
    bool cannotBeJudged() const { return doubt == Doubt::Incomplete || doubt == Doubt::Unrelated; }
    /// Whether the new run is more than `percent` slower, and not within the noise.
    bool isSlowerBy(double percent) const;
};

Comparison compareWindows(const CompareWindow& base, const CompareWindow& measured, CompleteRuns complete = {},
                          std::optional<StatedWork> work = {});

/// The budget of the mean of the window's ranges. A side without ops, or with some that could not be read, has
/// none.
std::optional<Budget> budgetOf(const CompareWindow& window);

} // namespace npuscope
