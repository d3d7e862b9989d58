#pragma once

#include "trace/trace_tracks.h"

namespace npuscope {

/// Turns the trace's memory events into the curves and allocations of the builder's devices.
void readAllocatorEvents(TraceTracks& tracks);

} // namespace npuscope
