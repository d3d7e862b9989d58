#pragma once

#include "io/byte_source.h"
#include "store/capture_builder.h"

namespace npuscope {

/// `communication.json`: how much each collective moved, and for how long.
void readTransfers(const Path& path, Device& device, CaptureBuilder& builder, Progress& progress);

} // namespace npuscope
