#pragma once

#include "cluster/cluster.h"

namespace npuscope {

/// The 1F1B schedule of a pipeline. A step lasts as long as the stage for which its own time, and the waits
/// that the schedule forces on it, add up to most.
class PipelineModel {
public:
    /// There is a model only if ranks of two stages are open, and one of them waits for another stage.
    static std::optional<PipelineModel> of(const Cluster& cluster, Nanos step);

    /// The time of each stage's slowest rank in a step, without its waits. A stage that is not open has the
    /// mean.
    const std::vector<Nanos>& stageTimes() const { return m_stageTimes; }
    /// How much shorter the step is if the stages take `times`.
    Nanos gainWith(std::span<const Nanos> times) const { return lengthWith(m_stageTimes) - lengthWith(times); }

private:
    Nanos lengthWith(std::span<const Nanos> times) const;

    std::vector<Nanos> m_stageTimes;
    /// One over the number of micro-batches that gives the recorded step.
    double m_batchShare = 0;
};

} // namespace npuscope
