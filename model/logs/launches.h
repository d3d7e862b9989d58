#pragma once

#include "logs/step_candidates.h"

namespace npuscope {

struct TimedLaunch : JobLaunch {
    /// The first line of the next launch.
    std::uint64_t endLine = UINT64_MAX;
    /// The place of the first trusted candidate that has samples in this launch, and their median.
    std::size_t candidate = 0;
    std::optional<Nanos> time{};
};

/// Returns the launches that the log's messages tell, split further where the count of steps starts again at
/// another pace. There is at least one.
std::vector<TimedLaunch> timeLaunches(const TrainingLog& log, std::span<const StepCandidate> candidates);

/// Whether two times are too far apart to be of one run.
bool differInPace(Nanos time, Nanos other);

/// The spelling in JSON.
constexpr std::string_view keyOf(Ending ending)
{
    constexpr std::array<std::string_view, 6> keys{"unfinished", "finished",    "crashed",
                                                   "killed",     "interrupted", "unknown"};
    return keys[static_cast<std::size_t>(ending)];
}

} // namespace npuscope
