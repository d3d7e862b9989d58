#pragma once

#include "base/progress.h"

#include <limits>

namespace npuscope {

/// What a reader is given besides its files.
struct ReadContext {
    Progress& progress;
    /// The arguments of a plain trace or op table of this size or more stay in the file, which saves packing
    /// them.
    std::uint64_t leavesArgumentsFrom = std::numeric_limits<std::uint64_t>::max();
    /// Whether only a sample of each trace is read. Its ops are a fair choice, but nothing else of it holds.
    bool samplesTraces = false;
};

} // namespace npuscope
