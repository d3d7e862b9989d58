#pragma once

#include "io/byte_source.h"

namespace npuscope {

// A pickle is a program for a stack machine. This reader knows only the instructions that build plain values,
// and refuses every other. Nothing in a file is ever run.

inline constexpr std::size_t mostPickleStackValues = 50'000'000;
inline constexpr std::size_t mostPickleObjects = 500'000'000;
inline constexpr std::size_t longestPickleText = std::size_t{16} << 20;

struct PickleValue {
    /// `Other` is none, a real number, bytes, or an integer beyond 64 bits. A boolean is an integer.
    enum class Kind : std::uint8_t { Other, Integer, Text, List, Dict };

    Kind kind = Kind::Other;
    /// An integer's low 64 bits, or the number that the builder gave a text or a container.
    std::uint64_t payload = 0;
};

/// Keeps what it wants of a pickle's values. The numbers that it gives out stay below `mostPickleObjects`. A
/// tuple comes to it as a list.
class PickleBuilder {
public:
    virtual ~PickleBuilder() = default;

    virtual std::uint32_t addText(std::string_view text) = 0;
    /// Containers are made empty and filled later, and may be referred to in between.
    virtual std::uint32_t addContainer() = 0;
    virtual void append(std::uint32_t list, std::span<const PickleValue> items) = 0;
    /// Keys and values take turns in `pairs`.
    virtual void setItems(std::uint32_t dict, std::span<const PickleValue> pairs) = 0;
};

/// Whether a file that starts with `head` is a pickle of a version from 2 to 5.
bool looksLikePickle(std::string_view head);

/// Returns the pickle's result. Throws `InputError`, which names `path` and the position, and `Cancelled`.
PickleValue readPickle(ByteSource& source, const Path& path, PickleBuilder& builder);

} // namespace npuscope
