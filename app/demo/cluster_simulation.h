#pragma once

#include "store/collective.h"

#include <memory>

namespace npuscope {

/// A synthetic job. In each step a rank computes, exchanges with the other stages, computes again, and reduces
/// gradients with up to seven neighbours of its stage. A small all-reduce of all ranks ends the step.
struct ClusterPlan {
    std::uint32_t seed = 1;
    int stages = 1;
    /// A stage has at least two ranks.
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
    /// The times are on the rank's own clock.
    TimeRange range;
    /// Only a collective has the members below. `group` indexes `SimulatedRank::groups`.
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
    /// The groups are that of all ranks, that of the rank's neighbours and, in a pipeline, that of its stages.
    std::vector<std::shared_ptr<const SimulatedGroup>> groups;
    std::vector<SimulatedOp> ops;
    /// The links to the rank's neighbours in one step. Their ends are positions in that group.
    std::vector<Link> links;
};

/// The same plan gives the same ranks on any platform.
std::vector<SimulatedRank> simulateCluster(const ClusterPlan& plan);

} // namespace npuscope
