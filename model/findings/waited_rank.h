#pragma once

#include "cluster/cluster.h"
#include "findings/finding.h"

#include <functional>

namespace npuscope {

/// An open rank that the others wait for.
struct WaitedRank {
    /// The finding that tells of the wait.
    std::string_view findingId;
    /// The indices of the rank, and of one that it can be set against.
    std::size_t rank = 0;
    std::optional<std::size_t> peer;
    /// Its extra time in a step, and whether most of that is compute.
    Nanos excess = 0;
    bool computesLonger = true;
};

/// The heaviest stage of an uneven pipeline, else the late rank, else the slow one.
std::optional<WaitedRank> findWaitedRank(const Cluster& cluster);

/// If one finding of the waited rank accounts for half of its extra time, the finding of the wait becomes a
/// symptom of it. `findingOn` gives what a rule found in the ops of a rank, and `isCheckedOn` whether it could
/// look. Returns whether there is such a cause.
bool linkWaitToCause(std::vector<Finding>& findings, const WaitedRank& waited,
                     const std::function<const Finding*(std::string_view id, std::size_t rank)>& findingOn,
                     const std::function<bool(std::string_view id, std::size_t rank)>& isCheckedOn);

} // namespace npuscope
