#include "findings/pipeline_model.h"

#include <cmath>
#include <numeric>

namespace npuscope {

namespace {

/// The least time that a stage waits in a step, times the number of micro-batches. It waits for the first
/// micro-batch to arrive and for the last to get back to the first stage. Both also go through the later stages
/// and back. Meanwhile it runs, for each of those stages, a forward pass at the start and a backward pass at
/// the end. A backward pass is taken to be twice as long as a forward pass.
Nanos idleTimesBatches(std::span<const Nanos> times, std::size_t stage)
{
    const std::span<const Nanos> earlier = times.first(stage);
    const std::span<const Nanos> later = times.subspan(stage + 1);
    const Nanos roundTrip = std::reduce(later.begin(), later.end());
    const Nanos forwardPasses = times[stage] / 3 * std::ssize(later);
    return std::reduce(earlier.begin(), earlier.end()) + std::max<Nanos>(0, roundTrip - forwardPasses) +
           std::max<Nanos>(0, roundTrip - 2 * forwardPasses);
}

} // namespace

std::optional<PipelineModel> PipelineModel::of(const Cluster& cluster, Nanos step)
{
    constexpr int mostStages = 1024;
    std::vector<Nanos> stages(std::clamp(cluster.groups.stageCount.value_or(0), 0, mostStages));
    bool waits = false;
    for (const RankPtr& rank : cluster.ranks) {
        if (!rank->split || !rank->device.stage || *rank->device.stage < 0 ||
            *rank->device.stage >= std::ssize(stages))
            continue;
        Nanos& stage = stages[*rank->device.stage];
        stage = std::max(stage, rank->split->computing + rank->split->free + rank->split->transfer);
        waits = waits || rank->split->stageWait > 0;
    }
    const std::int64_t openStages = std::ssize(stages) - std::ranges::count(stages, 0);
    if (!waits || openStages < 2)
        return std::nullopt;
    PipelineModel model;
    std::ranges::replace(stages, Nanos{0}, std::reduce(stages.begin(), stages.end()) / openStages);
    model.m_stageTimes = std::move(stages);
    // The schedule needs as many micro-batches as stages.
    model.m_batchShare = 1.0 / static_cast<double>(model.m_stageTimes.size());
    for (std::size_t stage = 0; stage < model.m_stageTimes.size(); ++stage) {
        if (const Nanos idle = idleTimesBatches(model.m_stageTimes, stage); idle > 0)
            model.m_batchShare =
                std::clamp(shareOf(step - model.m_stageTimes[stage], idle), 0.0, model.m_batchShare);
    }
    return model;
}

Nanos PipelineModel::lengthWith(std::span<const Nanos> times) const
{
    Nanos length = 0;
    for (std::size_t stage = 0; stage < times.size(); ++stage) {
        const Nanos idle = std::llround(m_batchShare * static_cast<double>(idleTimesBatches(times, stage)));
        length = std::max(length, times[stage] + idle);
    }
    return length;
}

} // namespace npuscope
