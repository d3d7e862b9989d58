#pragma once

#include "layers/call_paths.h"
#include "store/capture.h"

#include <map>

namespace npuscope {

/// What makes an op of one run the counterpart of an op of the other.
enum class Matching : std::uint8_t {
    Type,
    Family,
    FrameworkOp,
    Scope,
    /// The class of the innermost module or, in a graph, the innermost scope.
    Module,
    /// The phase and the part of the inferred layers.
    Layer
};
inline constexpr std::array allMatchings{Matching::Type,  Matching::Family, Matching::FrameworkOp,
                                         Matching::Scope, Matching::Module, Matching::Layer};

/// The spelling of `--by`.
std::string_view keyOf(Matching matching);

/// Ops match by type for one vendor, or where TensorFlow recorded its nodes' types on the GPU. Across vendors
/// they match by framework op if both sides have them, else by family.
Matching defaultMatching(const DeviceRef& base, const DeviceRef& other);

/// The scope of nodes that lie in none.
inline constexpr std::string_view topScopeName = "(top level)";

/// Pairs that the user made: a key of the new run, and the key of the base that it stands for.
using ManualPairs = std::map<std::string, std::string>;

/// One key for every op of both sides.
struct OpKeys {
    std::vector<std::string> names;
    /// Whether an op got this key by a prefix of its name, as fused and lowered ops do.
    std::vector<bool> approximate;
    /// Marks each key that stands for the ops with no module.
    std::vector<Unplaced> unplaced;
    /// For each side, the index in `names` for each op.
    std::array<std::vector<std::uint32_t>, 2> ofOp;
};

/// Matching by module needs a `moduleKindOf` on both sides.
OpKeys assignKeys(const DeviceFigures& base, const DeviceFigures& other, Matching matching,
                  const ManualPairs& pairs);

/// "gradients/net/conv1/Conv2D_grad/X" and "net/conv1/Conv2D" both give "net/conv1".
std::string scopeOfNode(std::string_view node);

} // namespace npuscope
