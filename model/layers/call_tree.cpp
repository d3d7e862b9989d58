#include "layers/call_tree.h"

#include "base/statistics.h"
#include "device/op_group.h"
#include "ops/names.h"

#include <ranges>
#include <tuple>

namespace npuscope {

namespace {

using PathNode = CallPaths::Node;

/// Merges siblings that have the same name.
CallPaths mergedByName(CallPaths paths)
{
    CallPaths result;
    std::vector<PathNode> moved(paths.size(), CallPaths::root);
    for (PathNode node = 1; node < paths.size(); ++node) {
        moved[node] = result.child(moved[paths[node].parent], paths[node].name);
        result[moved[node]].hostTime += paths[node].hostTime;
        result[moved[node]].backwardHostTime += paths[node].backwardHostTime;
    }
    result.places = std::move(paths.places);
    for (CallPaths::Place& place : result.places)
        place.node = moved[place.node];
    return result;
}

/// Reverses each path, so that callers lie below what they call.
CallPaths turnedBottomUp(CallPaths paths)
{
    CallPaths result;
    std::vector<PathNode> moved(paths.size(), CallPaths::root);
    result.places = std::move(paths.places);
    for (CallPaths::Place& place : result.places) {
        PathNode& target = moved[place.node];
        if (target == CallPaths::root) {
            for (PathNode caller = place.node; caller != CallPaths::root; caller = paths[caller].parent)
                target = result.child(target, paths[caller].name);
        }
        place.node = target;
    }
    return result;
}

/// Folds or reverses the paths as `query` asks.
CallPaths rearranged(CallPaths paths, const TreeQuery& query)
{
    const bool folds = query.folds && (query.kind == PathKind::Module || query.kind == PathKind::Scope);
    if (folds) {
        for (PathNode node = 1; node < paths.size(); ++node)
            paths[node].name.text = foldedName(paths[node].name.text);
    }
    if (query.isBottomUp)
        return turnedBottomUp(std::move(paths));
    if (folds)
        return mergedByName(std::move(paths));
    return paths;
}

/// Sums the ops of each node of `paths`. The first place is that of the op `first`.
std::vector<TreeNode> sumNodes(const CallPaths& paths, const OpTable& ops, Row first)
{
    std::vector<TreeNode> nodes(paths.size());
    for (Row row = first; const CallPaths::Place place : paths.places) {
        nodes[place.node].count += ops.callsOf(row);
        const Nanos duration = ops.duration[row++];
        nodes[place.node].selfTime += duration;
        if (place.isBackward)
            nodes[place.node].backwardTime += duration;
    }
    std::vector<Nanos> backwardHostTimes(paths.size());
    for (auto index = static_cast<PathNode>(paths.size()); index-- > 0;) {
        TreeNode& node = nodes[index];
        node.name = paths[index].name;
        node.time += node.selfTime;
        backwardHostTimes[index] += paths[index].backwardHostTime;
        node.hostTime = paths[index].hostTime > 0 ? paths[index].hostTime + backwardHostTimes[index] : 0;
        if (index == CallPaths::root)
            break;
        TreeNode& parent = nodes[paths[index].parent];
        parent.count += node.count;
        parent.time += node.time;
        parent.backwardTime += node.backwardTime;
        backwardHostTimes[paths[index].parent] += backwardHostTimes[index];
    }
    return nodes;
}

} // namespace

std::vector<Row> CallTree::opsUnder(std::size_t node) const
{
    std::vector<Row> ops;
    for (Row index = 0; index < nodeOfOp.size(); ++index) {
        if (nodeOfOp[index] >= node && nodeOfOp[index] < nodes[node].end)
            ops.push_back(firstOp + index);
    }
    return ops;
}

Nanos CallTree::timeOf(Unplaced why) const
{
    const auto found = std::ranges::find(nodes, PlaceName{.unplaced = why}, &TreeNode::name);
    return found == nodes.end() ? 0 : found->time;
}

bool CallTree::hasRepeatedLayers() const
{
    constexpr int many = 8;
    std::map<std::pair<std::size_t, std::string>, int> alike;
    return std::ranges::any_of(nodes, [&](const TreeNode& node) {
        return !node.name.text.empty() && ++alike[{node.parent, foldedName(node.name.text)}] >= many;
    });
}

std::vector<std::uint32_t> layOutTree(CallTree& tree, const CallPaths& paths, std::span<const TreeNode> summed,
                                      const std::function<Nanos(CallPaths::Node)>& weightOf)
{
    std::vector<std::vector<PathNode>> children(paths.size());
    for (PathNode node = 1; node < paths.size(); ++node) {
        if (summed[node].count > 0)
            children[paths[node].parent].push_back(node);
    }

    std::vector<std::uint32_t> indexOfNode(paths.size());
    for (std::vector waiting{CallPaths::root}; !waiting.empty();) {
        const PathNode next = waiting.back();
        waiting.pop_back();
        indexOfNode[next] = static_cast<std::uint32_t>(tree.nodes.size());
        TreeNode& node = tree.nodes.emplace_back(summed[next]);
        node.parent = indexOfNode[paths[next].parent];
        node.depth = next == CallPaths::root ? 0 : tree.nodes[node.parent].depth + 1;
        node.end = tree.nodes.size();
        std::ranges::sort(children[next], [&](PathNode a, PathNode b) {
            const auto hasPlace = [&](PathNode each) { return summed[each].name.unplaced == Unplaced::No; };
            return std::tuple(hasPlace(a), weightOf(a), summed[b].name.text, summed[b].name.unplaced) <
                   std::tuple(hasPlace(b), weightOf(b), summed[a].name.text, summed[a].name.unplaced);
        });
        waiting.insert(waiting.end(), children[next].begin(), children[next].end());
    }
    for (const TreeNode& node : std::views::reverse(tree.nodes))
        tree.nodes[node.parent].end = std::max(tree.nodes[node.parent].end, node.end);

    return indexOfNode;
}

CallTree buildCallTree(const DeviceFigures& figures, const TreeQuery& query)
{
    const OpTable& ops = figures.device->ops;
    CallTree tree{.query = query, .firstOp = query.range ? ops.firstFrom(query.range->start) : 0};
    const Row last = query.range ? ops.firstFrom(query.range->end) : static_cast<Row>(ops.size());
    const CallPaths paths =
        rearranged(query.kind == PathKind::Layer ? placeOpsInLayers(figures, query.folds, tree.firstOp, last)
                                                 : placeOps(figures, query.kind, tree.firstOp, last),
                   query);
    const std::vector<TreeNode> summed = sumNodes(paths, ops, tree.firstOp);
    const std::vector<std::uint32_t> indexOfNode = layOutTree(tree, paths, summed, [&](PathNode node) {
        const PlaceName& name = summed[node].name;
        return name.isInferred && name.text == "layer" ? -Nanos{name.number} : summed[node].time;
    });
    tree.nodeOfOp.reserve(paths.places.size());
    for (const CallPaths::Place place : paths.places)
        tree.nodeOfOp.push_back(indexOfNode[place.node]);
    return tree;
}

std::optional<CostliestModule> findCostliestModule(const DeviceFigures& figures, const CallTree& tree)
{
    std::map<std::string_view, Nanos> ownTimes;
    for (const TreeNode& node : tree.nodes) {
        if (!node.name.text.empty())
            ownTimes[node.name.text] += node.selfTime;
    }
    if (ownTimes.empty())
        return std::nullopt;
    const auto& [name, ownTime] = largestEntry(ownTimes);
    const Nanos placeableTime =
        tree.nodes.front().time - tree.timeOf(Unplaced::Collective) - tree.timeOf(Unplaced::NoLaunch);
    CostliestModule layer{.name = std::string(name), .share = shareOf(ownTime, placeableTime)};

    const OpTable& ops = figures.device->ops;
    std::vector<bool> isInLayer;
    isInLayer.reserve(tree.nodes.size());
    for (const TreeNode& node : tree.nodes)
        isInLayer.push_back(node.name.text == layer.name);
    tsl::robin_map<StringId, Nanos> byLabel;
    for (Row index = 0; index < tree.nodeOfOp.size(); ++index) {
        if (!isInLayer[tree.nodeOfOp[index]])
            continue;
        layer.ops.push_back(tree.firstOp + index);
        byLabel[figures.labelOf(layer.ops.back())] += ops.duration[layer.ops.back()];
    }
    if (layer.ops.empty())
        return std::nullopt;
    const StringId largest = std::ranges::max_element(byLabel, {}, [&](const auto& entry) {
                                 return std::pair(entry.second, figures.device.text(entry.first));
                             })->first;
    std::vector<Row> ofLargest = layer.ops;
    std::erase_if(ofLargest, [&](Row row) { return figures.labelOf(row) != largest; });
    layer.efficiency = measureEfficiency(figures, layer.ops);
    layer.largestOp = figures.device.text(largest);
    layer.ofLargestOp = measureEfficiency(figures, ofLargest);
    layer.pipesOfLargestOp = meanPipeRatios(ops, ofLargest);
    return layer;
}

} // namespace npuscope
