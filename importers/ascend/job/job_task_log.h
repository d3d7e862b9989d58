#pragma once

#include "ascend/job/job_streams.h"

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
                                     const std::function<void(const TaskRun&)>& visit);

bool isSchedulerRecord(Record record);

/// Which pipeline each of a record's eight counters counts.
class CounterEvents {
public:
    /// `events` is a list such as "0x8,0xa,0x9", as in `sample.json`.
    explicit CounterEvents(std::string_view events);

    /// The counters start 16 bytes after the total cycles.
    void raise(PipeRatios& ratios, Record record, std::size_t cyclesAt) const;

private:
    std::array<std::optional<Pipe>, 8> m_pipes{};
};

/// The pipeline counters of `aicore.data`.
class CoreCounters {
public:
    /// Reads nothing unless `sample.json` says which counters were recorded, and that they were recorded per
    /// task.
    CoreCounters(const JobFolder& job, CaptureBuilder& builder);

    PipeRatios of(TaskKey key, std::size_t run) const;

private:
    tsl::robin_map<std::uint32_t, std::vector<PipeRatios>> m_runs;
};

} // namespace npuscope
