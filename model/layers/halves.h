#pragma once

#include "layers/skeleton.h"

namespace npuscope {

// A sweep is read in the model's order: a backward sweep is reversed, so that the same rules fit both.

/// A layer by its landmarks, before its edges are known. The members are places in a sweep, in this order.
struct LayerMarks {
    /// The first core. A layer with cross-attention has more than one.
    std::size_t core = 0;
    /// The norm that opens the feed-forward half.
    std::size_t feedForward = 0;
    /// The matmul after the half's last activation, or a later expert op.
    std::size_t lastLandmark = 0;
    /// The first norm after the half, or the end of the sweep.
    std::size_t nextNorm = 0;
    int cores = 1;
};

/// Finds the layers that have both an attention half and a feed-forward half. Where a feed-forward half repeats
/// with no known attention op before it, as in some hybrid models, it marks a core in `ops`. O(n).
std::vector<LayerMarks> markLayers(std::span<SkeletonOp> ops);

/// Reverses the ops of a backward sweep, and leaves only the landmarks that can cut it.
void turnToModelOrder(Skeleton& ops);

} // namespace npuscope
