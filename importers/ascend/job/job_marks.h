#pragma once

#include "ascend/job/job_streams.h"

namespace npuscope {

/// What the marks that the framework placed in its graph say.
struct JobMarks {
    std::vector<Step> steps;
    std::vector<Op> collectives;
};

/// Reads the marks from `training_trace` if it has records, and otherwise from `ts_track`.
JobMarks readJobMarks(const JobFolder& job, TickClock clock, CaptureBuilder& builder);

} // namespace npuscope
