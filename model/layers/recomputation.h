#pragma once

#include "layers/passes.h"

namespace npuscope {

/// The distinct forward layers of a device, against which a backward sweep is searched for recomputation.
class ForwardLayers {
public:
    /// Adds the layers of the passes of a forward sweep.
    void add(std::span<const SkeletonOp> sweep, std::span<const PassSpan> passes);

    /// Takes the ops that replay a forward layer from its start out of a backward sweep, which is in order of
    /// time, and returns their rows. O(nk) for k distinct forward layers.
    std::vector<Row> extractReplays(Skeleton& sweep) const;

private:
    struct Known {
        Skeleton ops;
        /// The place of its first core in `ops`.
        std::size_t core = 0;
    };

    std::vector<Known> m_layers;
};

} // namespace npuscope
