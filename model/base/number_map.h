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

/// Keeps eight ids in a row together: tables that count up are then read in step with the cache.
struct ClusteredHash {
    std::size_t operator()(std::uint64_t key) const { return MixedHash()(key >> 3) << 3 | (key & 7); }
};

template <class Value>
using NumberMap = tsl::robin_map<std::uint64_t, Value, ClusteredHash>;

} // namespace npuscope
