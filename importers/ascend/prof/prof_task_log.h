#pragma once

#include "ascend/prof/host_launches.h"

namespace npuscope {

/// One run of a task, or of one of its sub-tasks.
struct LoggedTask {
    TaskKey key;
    /// How many runs of this task came before.
    std::size_t run = 0;
    TimeRange range;
    PipeRatios pipes;
    std::optional<SubTask> part{};
    /// How often the stream's task ids had started over. It is known only on a stream with marks of its wraps.
    std::optional<std::uint32_t> wraps{};
    std::size_t runSinceWrap = 0;
};

struct TaskLogForm {
    /// Stream numbers have 15 bits, not 11.
    bool hasExpandedStreams = false;
    /// From the 950 on, task ids have 32 bits, and the device's log names no stream.
    bool hasWideIds = false;
};

inline TaskKey keyOfWideId(std::uint32_t task)
{
    return {static_cast<std::uint16_t>(task >> 16), static_cast<std::uint16_t>(task)};
}

/// The runs in the `stars_soc` stream of a `device_N` folder, with their `ffts_profile` counters. A task that
/// has sub-tasks is given as those.
std::vector<LoggedTask> readStarsLog(const Path& device, TaskLogForm form, const AnchoredClock& clock,
                                     CaptureBuilder& builder);

} // namespace npuscope
