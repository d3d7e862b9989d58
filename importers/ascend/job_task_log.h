#pragma once

#include "ascend/job_streams.h"

namespace npuscope {

/// A start and its end in the task log.
struct TaskRun {
    TaskKey key;
    /// How many runs of this task came before.
    std::size_t run = 0;
    TimeRange range;
};

/// Calls `visit` for each run, in order of its end. Returns the window: the lowest to the highest time of
/// all starts and ends; nothing if there are none.
std::optional<TimeRange> readTaskLog(const JobFolder& job, TickClock clock, CaptureBuilder& builder,
                                     Progress& progress, const std::function<void(const TaskRun&)>& visit);

/// The pipeline counters of `aicore.data`.
class CoreCounters {
public:
    /// Empty unless `sample.json` says which counters were recorded, and for each task.
    CoreCounters(const JobFolder& job, CaptureBuilder& builder, Progress& progress);

    PipeRatios of(TaskKey key, std::size_t run) const;

private:
    tsl::robin_map<std::uint32_t, std::vector<PipeRatios>> m_runs;
};

} // namespace npuscope
