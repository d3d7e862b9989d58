#pragma once

#include "base/progress.h"
#include "store/capture.h"

namespace npuscope {

/// Fills `device.works` from the shapes of its ops and, where the chip was not described, derives its cores and
/// clock from their counters. The tensors are parsed.
void measureAscendWork(const Capture& capture, Device& device, const Progress& progress);

} // namespace npuscope
