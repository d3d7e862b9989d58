#pragma once

#include "layers/layer_map.h"
#include "layers/passes.h"

namespace npuscope {

/// A sweep in the model's order, with the passes that were found in it.
struct CutSweep {
    Phase phase = Phase::Forward;
    Skeleton ops;
    std::vector<PassSpan> passes;
    /// The rows of the forward ops that a backward sweep runs again. They are not among `ops`.
    std::vector<Row> replayed;
    /// The stretches of `ops`, each from its first to before its second, that hold passes which were cut off.
    std::vector<std::pair<std::size_t, std::size_t>> cutOff;
    /// Whether it has the capture's first op, and its last.
    bool touchesStart = false;
    bool touchesEnd = false;
};

/// Gives each of the device's ops its layer and part, and numbers the stacks. O(n).
LayerMap assignParts(const DeviceFigures& figures, std::span<const Skeleton> skeletons,
                     std::span<const CutSweep> sweeps);

} // namespace npuscope
