#include "findings/pipeline_model.h"

#include <cmath>

namespace npuscope {

std::optional<PipelineModel> PipelineModel::of(const Cluster& cluster, Nanos step)
{
    constexpr int mostStages = 1024;
    std::vector<Tally> stages(std::clamp(cluster.groups.stageCount.value_or(0), 0, mostStages));
    Tally all;
    bool waits = false;
    for (const RankPtr& rank : cluster.ranks) {
        if (!rank->split || !rank->device.stage || *rank->device.stage < 0 ||
            *rank->device.stage >= std::ssize(stages))
            continue;
        // A later stage waits for the first to finish in the collectives that end the step, and not in a
        // receive.
        const Nanos working = rank->split->total() - rank->split->stageWait - rank->split->rankWait;
        stages[*rank->device.stage].add(working);
        all.add(working);
        waits = waits || rank->split->stageWait > 0;
    }
    if (!waits || std::ranges::count(stages, 0, &Tally::count) + 2 > std::ssize(stages))
        return std::nullopt;
    PipelineModel model;
    for (const Tally& stage : stages)
        model.m_stageTimes.push_back(stage.count > 0 ? stage.time / stage.count : all.time / all.count);
    const Nanos longest = std::ranges::max(model.m_stageTimes);
    const Nanos others = std::reduce(model.m_stageTimes.begin(), model.m_stageTimes.end()) - longest;
    model.m_batchShare = std::clamp(shareOf(step - longest, others), 0.0, 1.0);
    return model;
}

Nanos PipelineModel::lengthWith(std::span<const Nanos> times) const
{
    const Nanos longest = std::ranges::max(times);
    return longest +
           std::llround(m_batchShare * static_cast<double>(std::reduce(times.begin(), times.end()) - longest));
}

} // namespace npuscope
