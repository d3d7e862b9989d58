#pragma once

#include "device/efficiency.h"
#include "layers/call_paths.h"

namespace npuscope {

struct TreeQuery {
    PathKind kind = PathKind::Module;
    /// Merges layers that differ in their number only.
    bool folds = false;
    /// Starts from the places that launched ops, with their callers below them.
    bool isBottomUp = false;
    /// Takes the ops that start in it, each with its whole duration.
    std::optional<TimeRange> range{};
};

/// Times are summed durations of ops. All but `selfTime` include the children's.
struct TreeNode {
    PlaceName name;
    std::size_t parent = 0;
    /// The first node after it that is not below it.
    std::size_t end = 0;
    int depth = 0;
    std::int64_t count = 0;
    Nanos time = 0;
    Nanos selfTime = 0;
    Nanos backwardTime = 0;
    /// What the host spent in it and in its part of the backward pass. Zero where that was not recorded.
    Nanos hostTime = 0;
};

/// Device time by the place in the model that it comes from.
struct CallTree {
    TreeQuery query;
    /// Depth first, the longer first, and ops with no place last. Inferred layers go by their numbers. The
    /// first is the root, which holds all ops.
    std::vector<TreeNode> nodes;
    Row firstOp = 0;
    /// The node of each op from `firstOp` on.
    std::vector<std::uint32_t> nodeOfOp;

    /// The ops of a node and of all below it, in order of start.
    std::vector<Row> opsUnder(std::size_t node) const;
    Nanos timeOf(Unplaced why) const;
    /// Whether some node has so many children of one class that they are better read folded.
    bool hasRepeatedLayers() const;
};

/// Fills `tree.nodes` with those of `summed`, one for each node of `paths`, that have any op. Of siblings the
/// heaviest comes first. Returns the place of each; zero for one that is left out.
std::vector<std::uint32_t> layOutTree(CallTree& tree, const CallPaths& paths, std::span<const TreeNode> summed,
                                      const std::function<Nanos(CallPaths::Node)>& weightOf);

/// O(n) in the ops of the range.
CallTree buildCallTree(const DeviceFigures& figures, const TreeQuery& query);

/// The module, or class of modules, whose own ops take longest.
struct CostliestModule {
    std::string name;
    std::vector<Row> ops;
    /// Its share of the op time that could have a module. That leaves out collectives, and ops whose launch was
    /// not recorded.
    double share = 0;
    Efficiency efficiency;
    /// The op, as the model called it, with most of the module's time.
    std::string largestOp;
    Efficiency ofLargestOp;
    PipeRatios pipesOfLargestOp;
};

/// `tree` is top-down. Nothing if no op has a place.
std::optional<CostliestModule> findCostliestModule(const DeviceFigures& figures, const CallTree& tree);

} // namespace npuscope
