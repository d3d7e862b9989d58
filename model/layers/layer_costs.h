#pragma once

#include "layers/layer_map.h"

namespace npuscope {

/// One stretch of a layer, in the order in which it runs. Each half has its own norm and its own collectives.
struct LayerStretch {
    LayerPart part = LayerPart::Attention;
    Nanos time = 0;
};

/// The passes through the same layers, on the same kind of work.
struct LayerStack {
    Phase phase = Phase::Forward;
    int depth = 0;
    StepKind stepKind = StepKind::Plain;
    /// The indices in `LayerMap::passes`.
    std::vector<std::uint32_t> passes;
    /// The mean over the layers that could be split.
    PartTimes mean{};
    /// The summed time of all passes, without collectives.
    Nanos computingTime = 0;
    /// The most layers of one pass that could not be split.
    int unsplitLayers = 0;
    bool mayHaveMore = false;
};

/// A layer that takes longer than its siblings.
struct SlowLayer {
    Phase phase = Phase::Forward;
    int number = 0;
    /// Its time without collectives, as the lower median over its passes, and the median of its siblings.
    Nanos time = 0;
    Nanos usualTime = 0;
    /// The part that adds most.
    LayerPart part = LayerPart::Attention;
    /// The layer in each of the passes.
    std::vector<const Layer*> instances;

    double ratio() const { return shareOf(time, usualTime); }
};

/// The stacks of the passes that lie in `ranges`, which are in order; with no ranges, of all passes. Forward
/// stacks come first, and the costlier first among those of a phase.
std::vector<LayerStack> findLayerStacks(const DeviceFigures& figures, std::span<const TimeRange> ranges);

/// The cores of attention that lie in no layer, within `ranges` or, with none, in all.
std::int64_t countStrayCores(const DeviceFigures& figures, std::span<const TimeRange> ranges);

/// The layers of a stack that could be split: those with `number` or, without one, all.
std::vector<const Layer*> splitLayersOf(const LayerMap& map, const LayerStack& stack,
                                        std::optional<int> number);

/// The means add up to the mean of the total.
PartTimes meanTimesOf(std::span<const Layer* const> layers);

/// The mean of `layers`, in the order in which its parts run. Stretches with no time are left out.
std::vector<LayerStretch> meanStretchesOf(const DeviceFigures& figures, std::span<const Layer* const> layers);

/// The one that loses most comes first.
std::vector<SlowLayer> findSlowLayers(const LayerMap& map, std::span<const LayerStack> stacks);

/// "Layer 7 takes 1.51 times as long as its siblings (389 µs, not 257 µs), mostly in attention"
Message describe(const SlowLayer& layer);

/// The part of the layers that holds two thirds of the time of `ops`, if one does.
std::optional<LayerPart> usualPartOf(const DeviceFigures& figures, std::span<const Row> ops);

} // namespace npuscope
