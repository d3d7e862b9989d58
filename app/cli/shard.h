#pragma once

#include <string>

namespace npuscope {

/// The part of a job's ranks that one task of a launcher takes.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;

    bool takes(std::size_t rank) const { return rank % count == index; }
};

/// `I/N`, or a launcher whose variables tell them. Empty text takes all. Throws `UsageError`.
Shard parseShard(const std::string& text);

} // namespace npuscope
