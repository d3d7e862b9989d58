#pragma once

#include "cluster/cluster.h"
#include "findings/finding.h"
#include "replay/replay.h"

namespace npuscope {

/// The resource whose halving gains most in the replay of the rank at `index`. Without a replay that gives
/// estimates, it is the one with the most time.
std::optional<Limit> findLimit(const Cluster& cluster, std::size_t index, const Replay* replay,
                               const DeviceFigures* figures);

} // namespace npuscope
