#pragma once

#include "compare/kernel_pairs.h"
#include "layers/layer_costs.h"

namespace npuscope {

/// The layers of one phase on both sides.
struct StackPair {
    std::array<LayerStack, 2> sides;

    Phase phase() const { return sides[0].phase; }
    /// Only stacks of one depth can be compared layer by layer. That proves neither one model nor one batch.
    bool hasEqualDepth() const { return sides[0].depth == sides[1].depth; }
};

struct PartDifference {
    LayerPart part = LayerPart::Attention;
    std::array<Nanos, 2> times{};
    /// The kernels are in the order in which they run, and add up to `times`.
    std::vector<KernelPair> kernels;

    Nanos delta() const { return times[1] - times[0]; }
};

/// One layer of a phase, or its mean layer, on both sides. Times are means over the passes.
struct LayerDifference {
    StackPair stacks;
    /// The mean layer has no number.
    std::optional<int> number;
    std::array<std::vector<LayerStretch>, 2> stretches;
    /// The largest change comes first. There are no parts if a side could not split the layer.
    std::vector<PartDifference> parts;
    /// The cores of attention in each window that lie in no layer.
    std::array<std::int64_t, 2> strayCores{};
    /// The side that could not split the chosen layer, if one could not.
    std::optional<std::size_t> unsplitSide{};

    PartTimes timesOf(std::size_t side) const;
};

/// Pairs the costliest stack of each phase that both windows have.
std::vector<StackPair> pairStacks(const CompareWindow& base, const CompareWindow& other);

/// What a timeline shows of the window or, if that has no whole pass of the stack, the stack's first pass. The
/// device has a timeline.
TimeRange rangeWithWholePass(const CompareWindow& window, const LayerStack& stack);

/// A `number` needs stacks of equal depth, and is below that. O(n) in the ops of the layers.
LayerDifference compareLayer(const CompareWindow& base, const CompareWindow& other, const StackPair& stacks,
                             std::optional<int> number);

} // namespace npuscope
