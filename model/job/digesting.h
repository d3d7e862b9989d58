#pragma once

#include "base/progress.h"
#include "store/capture.h"

namespace npuscope {

/// A capture with only the steps, collectives and links of `whole`, which gives the same summaries as far as
/// they span ranks.
NewCapture digestOf(const CapturePtr& whole, const Progress& progress);

} // namespace npuscope
