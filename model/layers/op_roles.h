#pragma once

#include <cstdint>
#include <string_view>

namespace npuscope {

/// What an op does in a transformer, as far as its type tells. The roles from `Norm` on are landmarks, by which
/// layers are found.
enum class OpRole : std::uint8_t {
    None,
    Memset,
    Optimizer,
    /// It may be the residual add that ends half a layer.
    Add,
    /// It may be part of the backward pass of a norm that is written out in small ops.
    Power,
    Norm,
    /// The one op that marks a norm which is written out in small ops.
    SpelledNorm,
    Convolution,
    Attention,
    Expert,
    ExpertMatmul,
    Matmul,
    Softmax,
    Activation
};

struct TypeRole {
    OpRole role = OpRole::None;
    bool isBackward = false;
    /// A compiler also names a forward norm after the backward op for which it saves a value.
    bool fitsEitherPhase = false;

    bool isLandmark() const { return role >= OpRole::Norm; }
    bool isNorm() const { return role == OpRole::Norm || role == OpRole::SpelledNorm; }
    bool isMatmul() const { return role == OpRole::Matmul || role == OpRole::ExpertMatmul; }
    bool isExpert() const { return role == OpRole::Expert || role == OpRole::ExpertMatmul; }
};

/// The first pattern of `resources/knowledge/layers.json` that is found in the lower-case type decides.
TypeRole roleOfType(std::string_view type);

} // namespace npuscope
