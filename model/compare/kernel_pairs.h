#pragma once

#include "compare/compare_window.h"
#include "layers/layer_map.h"

namespace npuscope {

/// One kernel of a part of the mean layer: the first of its type there, or the second, and so on.
struct MeanKernel {
    /// One of its calls.
    Row example = 0;
    /// The summed time and the number of its calls, each divided by the number of layers.
    Nanos time = 0;
    double calls = 0;
};

/// The kernels of two sides that do the same job. At least one of the two is there.
struct KernelPair {
    std::array<std::optional<MeanKernel>, 2> sides;

    Nanos timeOf(std::size_t side) const { return sides[side] ? sides[side]->time : 0; }
    Nanos delta() const { return timeOf(1) - timeOf(0); }
};

/// The kernels of one part of `layers`, in the order in which they run. Their times add up to `total`, which is
/// the part's mean time.
std::vector<MeanKernel> meanKernelsOf(const DeviceFigures& figures, std::span<const Layer* const> layers,
                                      LayerPart part, Nanos total);

/// Aligns two lists without changing the order of either. Kernels pair if they have the same type, framework
/// op, role or family. O(nm).
std::vector<KernelPair> pairKernels(const DeviceFigures& base, std::span<const MeanKernel> ofBase,
                                    const DeviceFigures& other, std::span<const MeanKernel> ofOther);

} // namespace npuscope
