#pragma once

#include "base/progress.h"
#include "compare/comparison.h"
#include "compare/layer_differences.h"
#include "compare/module_differences.h"
#include "compare/series.h"
#include "compare/shared_part.h"
#include "findings/finding.h"
#include "job/run.h"
#include "present/comparison_text.h"

namespace npuscope {

struct ComparedSide {
    RunPtr run;
    CompareWindow window;
};

/// How the ops of the two sides are paired.
struct OpPairing {
    /// Without one, it is the best that both sides allow.
    std::optional<Matching> matching;
    ManualPairs pairs;
};

struct ComparisonRequest {
    ComparedSide base;
    ComparedSide other;
    OpPairing pairing;
    /// Whether a typical step may change to a kind that both sides have.
    bool mayChangeKind = true;
    bool wantsModules = false;
    /// It is asked for the two compared ranks only. Without it, the answer says nothing of findings.
    std::function<Diagnosis(const Run&, std::span<const RankPtr>, Progress&)> diagnose{};
    std::optional<StatedWork> work{};
    /// The layer to compare in place of the mean one.
    std::optional<int> layer{};
};

/// How much slower or faster the other side is than the base, and what makes the difference.
struct ComparisonAnswer {
    Message baseName;
    Message otherName;
    Comparison comparison;
    std::shared_ptr<const OpDifferences> ops;
    /// The modules are null unless they were wanted and both sides have any.
    std::shared_ptr<const ModuleDifferences> modules;
    /// For sides that did different work, the part that both ran.
    std::optional<SharedPart> sharedPart;
    /// Nothing is said of findings where the verdict is uncertain or per sample, where the sides are of one
    /// run, or where a side is a single step or a range.
    std::optional<FindingChanges> findings{};
    /// One for each phase in which both sides have inferred layers.
    std::vector<LayerDifference> layers{};
    /// For two tests of a kernel with pipeline counters: the costliest kernel of each, whatever their names.
    std::optional<OpDifference> kernelVersions{};
};

/// Throws `LackError` for a pairing by module where a side has no modules, and for a layer that a side lacks. A
/// pairing by layer falls back on the default one, with a caution, where a side has no layers.
ComparisonAnswer askComparison(ComparisonRequest request, Progress& progress);

/// Pairs the ops of a comparison in another way, and keeps the rest.
ComparisonAnswer withPairing(ComparisonAnswer answer, const OpPairing& pairing);

/// A run as a series shows it. Nothing if it has neither steps nor ops.
std::optional<SeriesRun> seriesRunOf(const Run& run, const FiguresPtr& figures);

} // namespace npuscope
