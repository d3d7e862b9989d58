#pragma once

#include "compare/compare_window.h"
#include "compare/op_keys.h"
#include "layers/call_paths.h"
#include "ops/families.h"

namespace npuscope {

/// The ops of one type and unit under a key.
struct KernelTime {
    std::string type;
    Unit unit = Unit::Other;
    Family family = Family::Other;
    /// Means over the window's ranges.
    double count = 0;
    Nanos time = 0;
    /// The longest such op in the range that is shown, else in any range.
    Row example = 0;
    /// Whether the ops only exchange data. Those that dispatch tokens to experts do so on a core.
    bool onlyExchanges = false;
};

/// How busy the pipelines of a core are in some ops.
struct PipelineTimes {
    /// The times of the mean call. The pipelines work side by side, so theirs may add up to more than the
    /// core's.
    struct OfCall {
        Nanos duration = 0;
        Nanos onCore = 0;
        std::array<Nanos, allPipes.size()> busy{};
    };

    PipeRatios ratios{};
    /// The times are known only if each op recorded how long the core worked on it.
    std::optional<OfCall> ofCall{};
};

/// One side of a key. Times are summed durations, clipped to the window.
struct KeySide {
    /// The kernel with the most time comes first. The list is empty if the side has no such op.
    std::vector<KernelTime> kernels;
    double count = 0;
    Nanos time = 0;
    /// Where most of the time was spent, and on what first input.
    std::optional<Unit> unit;
    std::string dataType;
    /// The pipeline that bounds the ops, by their counters or their rates.
    std::optional<Pipe> bound{};
    /// Whether most of the ops have pipeline counters, so that no bound means that there is none.
    bool hasCounters = false;
    /// The efficiency of the ops in all of the window's ranges, and what turns their work into that of the
    /// window.
    Efficiency efficiency{};
    double workFactor = 1;
    PipelineTimes pipelines{};
};

struct OpDifference {
    /// The index in `OpKeys::names`.
    std::uint32_t key = 0;
    std::string name;
    KeySide base;
    KeySide other;
    bool approximate = false;
    Unplaced unplaced = Unplaced::No;

    Nanos delta() const { return other.time - base.time; }
    bool onBothSides() const { return base.unit && other.unit; }
    bool hasPipelines() const { return base.pipelines.ratios.busiest() && other.pipelines.ratios.busiest(); }
    /// Whether the op moved between the AI CPU and an Ascend core.
    bool moved() const;
    /// A new bound counts only with a change in the time of a call, since a ratio near its limit crosses it by
    /// chance.
    bool changedBound() const;
    /// The new side's FLOP or, without them, its bytes, over the base's. Unknown unless both sides have them.
    std::optional<double> workRatio() const;
    bool changedWork() const { return std::abs(workRatio().value_or(1) - 1) > 0.05; }
    bool changedDataType() const
    {
        return !base.dataType.empty() && !other.dataType.empty() && base.dataType != other.dataType;
    }
};

struct OpDifferences {
    Matching matching = Matching::Type;
    OpKeys keys;
    /// The largest change comes first. Each side's times add up to its op time in the window.
    std::vector<OpDifference> rows;
    /// The share of both sides' op time that is under a key of both.
    double matchedShare = 0;
};

OpDifferences compareOps(const CompareWindow& base, const CompareWindow& other, Matching matching,
                         const ManualPairs& pairs = {});

/// The spellings in JSON of what changed: `moved`, `appeared`, `vanished`, `data_type`, `bound`, `work`,
/// `approximate`.
std::vector<std::string_view> changeKeys(const OpDifference& row);

/// A row for each key, in their order, whether or not it has ops in a window.
std::vector<OpDifference> differencesOfKeys(const CompareWindow& base, const CompareWindow& other,
                                            const OpKeys& keys);

} // namespace npuscope
