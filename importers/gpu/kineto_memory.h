#pragma once

#include "trace/trace_tracks.h"

namespace npuscope {

/// Turns the trace's `[memory]` events into the curves and allocations of the builder's devices.
void readKinetoMemory(TraceTracks& tracks);

} // namespace npuscope
