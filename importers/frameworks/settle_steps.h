#pragma once

#include "store/attachments.h"
#include "store/capture.h"

namespace npuscope {

/// Gives each device its steps from the first of these that the capture has: the ranges that the user chose, a
/// serving engine's marks, the profiler's marks, repeating ops. False if it lacks the chosen ranges.
bool settleSteps(Capture& capture, const ReadChoice& choice);

} // namespace npuscope
