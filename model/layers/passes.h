#pragma once

#include "layers/halves.h"

namespace npuscope {

/// A layer's ops are those of a sweep from `first` to before `end`.
struct LayerSpan {
    std::size_t first = 0;
    std::size_t end = 0;
    /// There are no marks for a layer that could not be split into its parts.
    std::optional<LayerMarks> marks{};

    std::span<const SkeletonOp> opsIn(std::span<const SkeletonOp> sweep) const
    {
        return sweep.subspan(first, end - first);
    }
};

/// One trip through consecutive layers, in the model's order.
struct PassSpan {
    std::vector<LayerSpan> layers;
    /// Whether it may have more layers than were found: ops like its own adjoin it, or a layer looks like two.
    bool mayHaveMore = false;
    /// Whether nothing but ops like its own lie between it and the first op of the sweep, or the last.
    bool reachesStart = false;
    bool reachesEnd = false;

    std::size_t first() const { return layers.front().first; }
    std::size_t end() const { return layers.back().end; }
};

/// What else may lie between two passes. Both lists are rows, in order.
struct PassEdges {
    std::vector<Row> sendsAndReceives;
    /// The first op of each step that was marked.
    std::vector<Row> stepStarts;
};

/// Finds the passes of a sweep that is in the model's order, and leaves out those whose layers are not alike.
std::vector<PassSpan> findPasses(std::span<SkeletonOp> ops, bool isBackward, const PassEdges& edges);

/// Where the norm that is marked at `norm` starts. It is at `least` or after it.
std::size_t startOfNorm(std::span<const SkeletonOp> ops, std::size_t norm, std::size_t least, bool isBackward);

} // namespace npuscope
