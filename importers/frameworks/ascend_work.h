#pragma once

#include "base/progress.h"
#include "store/capture.h"

namespace npuscope {

/// Numbers the ops by what they work on, in `ops.work`, and gives the first op of each number. It uses no text.
std::vector<Row> groupAlikeOps(OpTable& ops, const Progress& progress);

/// Fills `device.works` from the shapes of its ops and, where the chip was not described, derives its cores and
/// clock from their counters. The tensors are parsed, and `firstOps` is from `groupAlikeOps`.
void measureAscendWork(const Capture& capture, Device& device, std::span<const Row> firstOps,
                       const Progress& progress);

} // namespace npuscope
