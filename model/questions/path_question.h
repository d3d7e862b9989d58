#pragma once

#include "replay/replay.h"

#include <map>

namespace npuscope {

/// The critical path, laid out for a timeline.
struct LitPath {
    /// The steps that were replayed.
    TimeRange window;
    CriticalPath path;
    /// The ops on the path, in order of start.
    std::vector<Row> ops;
    /// For each track of the host, where the path runs through its calls. The stretches are in time order.
    std::map<std::uint32_t, std::vector<PathPiece>> stretches;
    /// What to know when reading the path.
    Message remark;
};

LitPath askLitPath(const Replay& replay);

} // namespace npuscope
