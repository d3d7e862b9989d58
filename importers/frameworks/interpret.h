#pragma once

#include "base/progress.h"
#include "store/draft.h"

namespace npuscope {

/// Gives what was read its meaning: the parents and roles of slices, tensors, collectives, counters and the
/// framework. The same calls and types appear in every format that a framework writes, so one pass serves all
/// importers.
void interpret(Draft& capture, const Progress& progress);

} // namespace npuscope
