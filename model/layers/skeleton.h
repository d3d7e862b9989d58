#pragma once

#include "device/device_figures.h"
#include "layers/op_roles.h"

namespace npuscope {

struct SkeletonOp : TypeRole {
    /// Whether the op starts a core: a fused attention op, or a softmax between two matmuls. Several such ops
    /// with no matmul between them are one core.
    bool isCore = false;
    Row row = 0;
    StringId type{};
    StringId shapes{};

    /// Ops with the same token have the same type and input shapes.
    std::uint64_t token() const { return indexOf(type) << 32 | indexOf(shapes); }
};

/// The ops that the model's layers are found in, in order of start. It leaves out copies, memsets, collectives
/// and AI CPU ops, which come and go at times of their own.
using Skeleton = std::vector<SkeletonOp>;

/// Gives the role of each of a capture's op types, matched once for each.
inline auto rolesOf(const DeviceRef& device)
{
    return PerString(device.capture->strings, roleOfType);
}

/// There is one skeleton for all streams, or two where two streams run layers side by side. There is none if no
/// op can be a core. O(n).
std::vector<Skeleton> findSkeletons(const DeviceFigures& figures);

/// The part of a skeleton from `first` to before `end`, in which the cores all go one way. It reaches as far to
/// each side as its layers could.
struct Sweep {
    bool isBackward = false;
    std::size_t first = 0;
    std::size_t end = 0;
};

/// Forward cores that alternate with backward ones are computed again, and belong to the backward sweep.
std::vector<Sweep> findSweeps(const Skeleton& skeleton);

/// Where the norm that is marked at `norm` starts in a forward sweep. It is at `least` or after it.
std::size_t startOfForwardNorm(std::span<const SkeletonOp> ops, std::size_t norm, std::size_t least);

} // namespace npuscope
