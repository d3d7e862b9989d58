#pragma once

#include "store/collective.h"

#include <memory>

namespace npuscope {

/// A synthetic job. In each step a rank computes, exchanges with the other stages, computes again, and reduces
/// gradients with up to seven neighbours of its stage. A small all-reduce of all ranks ends the step.
struct ClusterPlan {
    std::uint32_t seed = 1;
    int stages = 1;
    /// At least two.
    int ranksPerStage = 4;
    int steps = 4;
    /// It spends longer before the gradients: in an op, or idle.
    std::optional<int> lateRank{};
    bool lateRankIdles = false;
    /// The link from this rank to the next of its neighbours is slow.
    std::optional<int> slowLinkSource{};
    std::optional<int> heavyStage{};
};

struct SimulatedOp {
    int step = 0;
    std::string name;
    std::string type;
    /// On the rank's own clock.
    TimeRange range;
    /// These are of a collective. `group` indexes `SimulatedRank::groups`.
    std::optional<std::size_t> group{};
    std::int64_t bytes = 0;
    Nanos transit = 0;
    Nanos linkTime = 0;
};

struct SimulatedGroup {
    std::string id;
    std::string role;
    std::vector<int> ranks;
};

struct SimulatedRank {
    Nanos clockOffset = 0;
    /// Of all ranks, of its neighbours and, in a pipeline, of its stages.
    std::vector<std::shared_ptr<const SimulatedGroup>> groups;
    std::vector<SimulatedOp> ops;
    /// To its neighbours in one step, by their positions in that group.
    std::vector<Link> links;
};

/// The same for the same plan, on any platform.
std::vector<SimulatedRank> simulateCluster(const ClusterPlan& plan);

} // namespace npuscope
