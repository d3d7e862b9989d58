#pragma once

#include "job/rank_summary.h"
#include "job/run.h"

namespace npuscope {

/// The device that the others wait for: the one with most time outside communication.
struct SlowRank {
    std::size_t device = 0;
    /// Beyond the mean of the others.
    Nanos excess = 0;
};

/// Whether there are two or more, which do the same work in the same steps.
bool areComparable(std::span<const RankPtr> ranks);

/// Whether the job has more than `ranks`, or some of it could not be read.
bool isPartOfJob(const Run& run, std::span<const RankPtr> ranks);

/// Of a part of a job, it blames nobody: the slowest rank may not be among those.
Message describeSlowRank(const Run& run, std::span<const RankPtr> ranks, const SlowRank& slow);

/// Nothing unless they are comparable and compute or idle time differs between them by over 5%
/// of the mean step.
std::optional<SlowRank> findSlowRank(std::span<const RankPtr> ranks);

struct CollectiveTimes {
    /// Longest first.
    std::vector<Collective> longest;
    /// Of all that the device ran.
    std::size_t count = 0;
    /// Whether some transit times were not recorded and stand for the shortest time on any rank.
    bool estimated = false;
};

/// The `limit` longest collectives of `device`, with their transit times where those can be told.
CollectiveTimes timeCollectives(std::span<const RankPtr> ranks, const DeviceRef& device, std::size_t limit);

} // namespace npuscope
