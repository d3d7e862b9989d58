#include "compare/layer_differences.h"

namespace npuscope {

namespace {

/// The ranges that the window's layers are taken from. None stand for the whole capture.
std::span<const TimeRange> rangesOfLayers(const CompareWindow& window)
{
    // Steps that were inferred may be single layers, or may start in the middle of a pass.
    if (window.kind == WindowKind::Typical && window.times.inferred &&
        findLayerStacks(*window.figures, window.ranges).empty())
        return {};
    return window.ranges;
}

std::vector<LayerStack> stacksOfWindow(const CompareWindow& window)
{
    if (!window.hasOps())
        return {};
    return findLayerStacks(*window.figures, rangesOfLayers(window));
}

} // namespace

PartTimes LayerDifference::timesOf(std::size_t side) const
{
    PartTimes times;
    for (const PartDifference& part : parts)
        times[part.part] = part.times[side];
    return times;
}

std::vector<StackPair> pairStacks(const CompareWindow& base, const CompareWindow& other)
{
    const std::vector<LayerStack> ours = stacksOfWindow(base);
    const std::vector<LayerStack> theirs = stacksOfWindow(other);
    std::vector<StackPair> pairs;
    for (const Phase phase : {Phase::Forward, Phase::Backward}) {
        const auto own = std::ranges::find(ours, phase, &LayerStack::phase);
        if (own == ours.end())
            continue;
        // In a model with two towers, the costlier one need not be the same on both sides.
        auto partner = std::ranges::find_if(
            theirs, [&](const LayerStack& stack) { return stack.phase == phase && stack.depth == own->depth; });
        if (partner == theirs.end())
            partner = std::ranges::find(theirs, phase, &LayerStack::phase);
        if (partner != theirs.end())
            pairs.push_back({{*own, *partner}});
    }
    return pairs;
}

TimeRange rangeWithWholePass(const CompareWindow& window, const LayerStack& stack)
{
    if (window.shown && !findLayerStacks(*window.figures, std::vector{*window.shown}).empty())
        return *window.shown;
    const OpTable& ops = window.figures->device->ops;
    const Pass& pass = layersOf(*window.figures).passes[stack.passes.front()];
    return ops.range(pass.first).hull(ops.range(pass.end - 1));
}

LayerDifference compareLayer(const CompareWindow& base, const CompareWindow& other, const StackPair& stacks,
                             std::optional<int> number)
{
    const std::array windows{&base, &other};
    LayerDifference difference{stacks, number};
    std::array<std::vector<const Layer*>, 2> layers;
    std::array<PartTimes, 2> times;
    for (const std::size_t side : {0, 1}) {
        const CompareWindow& window = *windows[side];
        layers[side] = splitLayersOf(layersOf(*window.figures), stacks.sides[side], number);
        if (layers[side].empty())
            return {.stacks = stacks, .number = number, .unsplitSide = side};
        std::ranges::copy(window.meansOf(meanTimesOf(layers[side]).time, 1), times[side].time.begin());
        difference.stretches[side] = meanStretchesOf(*window.figures, layers[side]);
        difference.strayCores[side] = countStrayCores(*window.figures, rangesOfLayers(window));
        for (LayerStretch& stretch : difference.stretches[side])
            stretch.time = window.scaled(stretch.time);
    }
    for (const LayerPart part : partsOfLayers) {
        if (times[0][part] == 0 && times[1][part] == 0)
            continue;
        const std::vector<MeanKernel> ours = meanKernelsOf(*base.figures, layers[0], part, times[0][part]);
        const std::vector<MeanKernel> theirs = meanKernelsOf(*other.figures, layers[1], part, times[1][part]);
        difference.parts.push_back(
            {part, {times[0][part], times[1][part]}, pairKernels(*base.figures, ours, *other.figures, theirs)});
    }
    std::ranges::stable_sort(difference.parts, std::greater(),
                             [](const PartDifference& part) { return std::abs(part.delta()); });
    return difference;
}

} // namespace npuscope
