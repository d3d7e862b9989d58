#pragma once

#include "job/run.h"

namespace npuscope {

/// Whether two runs may be of one job, so that whoever opens the second is likely to want them compared. It
/// reads only their summaries.
bool mayBeOneJob(const Run& first, const Run& second);

} // namespace npuscope
