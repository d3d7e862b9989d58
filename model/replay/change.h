#pragma once

#include "store/track.h"

namespace npuscope {

/// An op that takes `factor` times as long.
struct ScaledOp {
    Row op = 0;
    double factor = 1;
};

/// How a step is altered. Each factor multiplies a time, so one leaves it as it is and zero removes it.
struct Change {
    /// The ops are in order of start.
    std::vector<ScaledOp> ops;
    /// The factor of the host's work for those ops.
    double workForOps = 1;
    /// The host's work inside `calls` is multiplied by `workInCalls`.
    std::vector<SliceRef> calls;
    double workInCalls = 1;
    /// Whether the host stops waiting for the device inside `calls`.
    bool dropsWaitsInCalls = false;
    /// The factor of all work of the host's threads and its launch queue, outside the loader.
    double host = 1;
    double loader = 1;

    bool altersHost() const { return workForOps != 1 || !calls.empty() || host != 1 || loader != 1; }
};

} // namespace npuscope
