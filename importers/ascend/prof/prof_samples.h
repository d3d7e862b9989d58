#pragma once

#include "ascend/prof/host_streams.h"

namespace npuscope {

/// Adds the clock frequency and the process's memory, as sampled in a `device_N` folder.
void readDeviceSamples(const Path& folder, const AnchoredClock& clock, Device& device, CaptureBuilder& builder);

/// Adds the totals of the graph engine's allocator to the devices that have no allocator's totals yet.
void readGraphMemory(HostStreams& streams);

} // namespace npuscope
