#include "findings/pipeline_model.h"

#include <cmath>

namespace npuscope {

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
