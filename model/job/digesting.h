#pragma once

#include "store/capture.h"

namespace npuscope {

/// A capture with only the steps, collectives and links of `whole`, which gives the same summaries as far as
/// they span ranks.
NewCapture digestOf(const CapturePtr& whole);

} // namespace npuscope
