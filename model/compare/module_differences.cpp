#include "compare/module_differences.h"

#include "ops/names.h"

#include <set>

namespace npuscope {

namespace {

CallPaths foldedModulesOf(const DeviceFigures& figures)
{
    CallPaths paths =
        placeOps(figures, moduleKindOf(figures).value(), 0, static_cast<Row>(figures.device->ops.size()));
    for (CallPaths::Node node = 1; node < paths.size(); ++node)
        paths[node].name.text = foldedName(paths[node].name.text);
    return paths;
}

/// For each op of `own`, its node in `joined`.
std::vector<std::uint32_t> joinModules(const CallPaths& own, const CallPaths& other, CallPaths& joined)
{
    std::set<PlaceName> theirs;
    for (CallPaths::Node node = 1; node < other.size(); ++node)
        theirs.insert(other[node].name);
    std::vector<CallPaths::Node> moved(own.size(), CallPaths::root);
    // For each node of `own`, this is the node of `joined` under which its children go.
    std::vector<CallPaths::Node> holder = moved;
    for (CallPaths::Node node = 1; node < own.size(); ++node) {
        moved[node] = joined.child(holder[own[node].parent], own[node].name);
        holder[node] = theirs.contains(own[node].name) ? moved[node] : holder[own[node].parent];
    }
    std::vector<std::uint32_t> ofOp;
    ofOp.reserve(own.places.size());
    for (const CallPaths::Place place : own.places)
        ofOp.push_back(moved[place.node]);
    return ofOp;
}

void addBelow(KeySide& parent, const KeySide& child)
{
    if (!child.unit)
        return;
    for (const KernelTime& kernel : child.kernels) {
        const auto same = std::ranges::find_if(parent.kernels, [&](const KernelTime& each) {
            return each.type == kernel.type && each.unit == kernel.unit;
        });
        if (same == parent.kernels.end()) {
            parent.kernels.push_back(kernel);
        } else {
            same->count += kernel.count;
            same->time += kernel.time;
        }
    }
    std::ranges::stable_sort(parent.kernels, std::greater(), &KernelTime::time);
    const Unit unit = parent.kernels.front().unit;
    parent = {std::move(parent.kernels), parent.count + child.count, parent.time + child.time, unit};
}

} // namespace

bool canCompareModules(const CompareWindow& base, const CompareWindow& other)
{
    if (base.ranges.empty() || other.ranges.empty())
        return false;
    const std::optional<PathKind> kind = moduleKindOf(*base.figures);
    return kind && kind == moduleKindOf(*other.figures);
}

std::optional<std::size_t> ModuleDifferences::worstNode() const
{
    std::optional<std::size_t> worst;
    for (std::size_t node = 1; node < whole.size(); ++node) {
        if (whole[node].unplaced == Unplaced::No && whole[node].onBothSides() &&
            ownDeltas[node] > (worst ? ownDeltas[*worst] : 0))
            worst = node;
    }
    return worst;
}

ModuleDifferences compareModules(const CompareWindow& base, const CompareWindow& other)
{
    const CallPaths ours = foldedModulesOf(*base.figures);
    const CallPaths theirs = foldedModulesOf(*other.figures);
    CallPaths joined;
    OpKeys keys{.ofOp = {joinModules(ours, theirs, joined), joinModules(theirs, ours, joined)}};
    for (CallPaths::Node node = 0; node < joined.size(); ++node) {
        keys.names.push_back(joined[node].name.text);
        keys.approximate.push_back(false);
        keys.unplaced.push_back(joined[node].name.unplaced);
    }
    std::vector<OpDifference> rows = differencesOfKeys(base, other, keys);
    std::vector<Nanos> ownDeltas;
    std::ranges::transform(rows, std::back_inserter(ownDeltas), &OpDifference::delta);
    for (auto node = static_cast<CallPaths::Node>(joined.size()); node-- > 1;) {
        addBelow(rows[joined[node].parent].base, rows[node].base);
        addBelow(rows[joined[node].parent].other, rows[node].other);
    }
    std::vector<TreeNode> summed;
    summed.reserve(rows.size());
    for (const OpDifference& row : rows)
        summed.push_back({.name = joined[row.key].name,
                          .count = row.base.unit || row.other.unit ? 1 : 0,
                          .time = row.base.time + row.other.time});

    ModuleDifferences result;
    const std::vector<std::uint32_t> placeOfNode = layOutTree(
        result.tree, joined, summed, [&](CallPaths::Node node) { return std::abs(rows[node].delta()); });
    result.whole.resize(result.tree.nodes.size());
    result.ownDeltas.resize(result.tree.nodes.size());
    for (CallPaths::Node node = 0; node < joined.size(); ++node) {
        if (const std::uint32_t place = placeOfNode[node]; place != 0 || node == CallPaths::root) {
            result.whole[place] = std::move(rows[node]);
            result.whole[place].key = place;
            result.ownDeltas[place] = ownDeltas[node];
        }
    }
    result.keys.ofOp = std::move(keys.ofOp);
    for (std::vector<std::uint32_t>& ofOp : result.keys.ofOp)
        std::ranges::transform(ofOp, ofOp.begin(), [&](std::uint32_t node) { return placeOfNode[node]; });
    return result;
}

} // namespace npuscope
