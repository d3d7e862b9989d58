#pragma once

#include <tsl/robin_map.h>

#include <cstdint>

namespace npuscope {

/// Ids in files often differ in their high bits alone, which the standard hash passes on unmixed.
struct MixedHash {
    std::size_t operator()(std::uint64_t key) const
    {
        key = (key ^ key >> 32) * 0x9E3779B97F4A7C15;
        return key ^ key >> 29;
    }
};

template <class Value>
using NumberMap = tsl::robin_map<std::uint64_t, Value, MixedHash>;

} // namespace npuscope
