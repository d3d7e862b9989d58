#include "findings/limit.h"

namespace npuscope {

namespace {

/// The time, or the gain, of each limit but the pipeline.
using LimitTimes = std::array<Nanos, 4>;

bool waitsMostForStages(const RankPtr& rank)
{
    if (rank->budget)
        return (*rank->budget)[BudgetLine::StageWait] == std::ranges::max(rank->budget->values);
    const StepSplit split = rank->split.value_or(StepSplit());
    return split.stageWait > std::max({split.computing, split.free, split.exposed - split.stageWait});
}

LimitTimes gainsOfHalving(const Replay& replay, const DeviceFigures& figures)
{
    std::array<Change, 4> changes{Change{.host = 0.5}, Change{.loader = 0.5}};
    for (auto [op, end] = replay.rows(); op < end; ++op) {
        Limit limit = figures.families[op] == Family::Communication ? Limit::Communication : Limit::Device;
        if (figures.activity.partOf(op) == Part::Input)
            limit = Limit::Input;
        changes[static_cast<std::size_t>(limit)].ops.push_back({op, 0.5});
    }
    LimitTimes gains{};
    std::ranges::transform(changes, gains.begin(), [&](const Change& change) {
        Weights weights = replay.recordedWeights();
        replay.apply(change, weights);
        return replay.window().range.length() / replay.stepCount() - replay.stepWith(weights);
    });
    return gains;
}

LimitTimes timesOfLimits(const RankSummary& rank)
{
    if (rank.budget) {
        const Parts& parts = *rank.typicalParts;
        const Nanos loading = (*rank.budget)[BudgetLine::IdleInput];
        return {parts[Part::Idle] - loading, parts[Part::Input] + loading,
                parts[Part::Core] + parts[Part::AiCpu] + parts[Part::Copies], parts[Part::Communication]};
    }
    if (rank.split)
        return {rank.split->free, 0, rank.split->computing, rank.split->exposed};
    // The ops' time alone cannot tell whether the host keeps up.
    const bool waitsMost = rank.has(Capability::ComputeOps) && rank.collectiveOps.time * 2 > rank.total.time;
    return {0, 0, 0, waitsMost ? rank.collectiveOps.time : 0};
}

} // namespace

std::optional<Limit> findLimit(const Cluster& cluster, std::size_t index, const Replay* replay,
                               const DeviceFigures* figures)
{
    if (std::ranges::any_of(cluster.ranks, waitsMostForStages))
        return Limit::Pipeline;
    const LimitTimes times = replay && replay->refusal().empty() ? gainsOfHalving(*replay, *figures)
                                                                 : timesOfLimits(*cluster.ranks[index]);
    const auto* largest = std::ranges::max_element(times);
    return *largest > 0 ? std::optional(static_cast<Limit>(largest - times.begin())) : std::nullopt;
}

} // namespace npuscope
