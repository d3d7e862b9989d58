#pragma once

#include "base/string_pool.h"

#include <optional>
#include <vector>

namespace npuscope {

/// One side of an op. Each text lists the tensors, separated by `;`: "32,3,224,224;64", "float32;int32".
struct TensorList {
    StringId shapes{};
    StringId types{};
    StringId formats{};

    bool operator==(const TensorList&) const = default;
};

enum class ElementType : std::uint8_t {
    Unknown,
    /// An optional input that was not given.
    Absent,
    Bool,
    Int4,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Float4,
    Float8,
    Float16,
    BFloat16,
    Float32,
    Float64,
    Complex64,
    Complex128
};

/// "bfloat16"; empty for `Unknown` and `Absent`.
std::string_view keyOf(ElementType type);
std::optional<int> bitsOf(ElementType type);

constexpr bool isFloatingPoint(ElementType type)
{
    return type >= ElementType::Float4 && type <= ElementType::Float64;
}

/// What a tensor's sizes stand for. The blocked layouts pad dimensions and split them in two.
enum class Layout : std::uint8_t {
    Unknown,
    /// The sizes are the logical ones, with no meaning given to them.
    Plain,
    ChannelsFirst,
    ChannelsLast,
    /// A convolution's weight as height, width, input channels, output channels.
    FilterFirst,
    /// N, C1, spatial sizes, C0.
    BlockedChannels,
    /// A convolution's weight in blocks.
    BlockedFilter,
    /// Batch sizes, then a matrix as column blocks, row blocks, rows and columns of a block.
    BlockedMatrix
};

struct Tensor {
    /// Empty for a scalar, and where none were recorded. A size that was not known is negative.
    std::vector<std::int64_t> sizes;
    ElementType type = ElementType::Unknown;
    Layout layout = Layout::Unknown;

    bool operator==(const Tensor&) const = default;
};

/// What the texts of a capture's `TensorList`s mean. Millions of ops share a few hundred texts, so each is
/// parsed once.
struct TensorDictionary {
    tsl::robin_map<StringId, std::vector<std::vector<std::int64_t>>> sizes;
    tsl::robin_map<StringId, std::vector<ElementType>> types;
    tsl::robin_map<StringId, std::vector<Layout>> layouts;

    std::vector<Tensor> tensorsOf(TensorList list) const;
    ElementType firstType(TensorList list) const;
};

} // namespace npuscope
