#pragma once

#include "replay/host_threads.h"
#include "replay/step_graph.h"

namespace npuscope {

enum class TaskKind : std::uint8_t {
    DeviceOp,
    /// A copy that is drawn on a stream, and is no op.
    Copy,
    EventRecord,
    EventWait
};

/// Something that runs on a stream.
struct StreamTask {
    TimeRange range;
    TaskKind kind = TaskKind::DeviceOp;
    /// The row of a task that is an op.
    Row op = 0;
    std::uint32_t stream = 0;
    /// The host call that sent it, if that was recorded.
    SliceRef call{};
    /// The thread that sent it, and when. A task with no thread was sent before the window's reach.
    std::optional<std::uint32_t> thread{};
    Nanos sent = -latestTime;
    Point start = 0;
    Point end = 0;
};

/// The tasks of a device that overlap a window's reach.
struct DeviceTasks {
    /// The tasks are in order of start.
    std::vector<StreamTask> all;
    /// The indices of each stream's tasks, in order.
    std::vector<std::vector<Row>> streams;

    /// The indices of all tasks in the order of their ends.
    std::vector<Row> byEnd;

    /// For each stream, its last task that was sent before `sentBefore` and is over by `overBy`. Of very many
    /// streams it takes those that worked last, so that the graph does not grow with their number.
    std::vector<const StreamTask*> lastOfEachStream(Nanos sentBefore, Nanos overBy) const;
};

/// Finds the tasks, their streams and their sending. It sets no points.
DeviceTasks findTasks(const DeviceFigures& figures, const ReplayWindow& window, const HostThreads& threads);

} // namespace npuscope
