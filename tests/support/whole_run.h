#pragma once

#include "findings/finding.h"
#include "job/run.h"
#include "timeline/device_view.h"

namespace npuscope::test {

/// A run with all its captures in memory.
struct WholeRun : Run {
    /// One for each of `captures`.
    std::vector<CapturePtr> whole;

    /// One for each of `ranks`.
    std::vector<DeviceRef> devices() const;
    ViewPtr firstView() const;
    Diagnosis findings() const;
};

/// Of captures that a test has built.
WholeRun runOfCaptures(const std::vector<CapturePtr>& captures);

} // namespace npuscope::test
