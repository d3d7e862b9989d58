#pragma once

#include "ascend/prof/prof_host.h"

namespace npuscope {

/// One run of a task, or of one of its sub-tasks.
struct LoggedTask {
    TaskKey key;
    /// How many runs of this task came before.
    std::size_t run = 0;
    TimeRange range;
    PipeRatios pipes;
};

/// The runs in the `stars_soc` stream of a `device_N` folder, with their `ffts_profile` counters. A task that
/// has sub-tasks is given as those.
std::vector<LoggedTask> readStarsLog(const Path& device, bool expandedStreams, const AnchoredClock& clock,
                                     CaptureBuilder& builder, Progress& progress);

} // namespace npuscope
