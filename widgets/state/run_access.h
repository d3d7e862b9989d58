#pragma once

#include "findings/finding.h"
#include "job/run.h"
#include "logs/log_lines.h"
#include "timeline/device_view.h"

namespace npuscope {

/// What pages may ask of the workspace. Each works as the workspace's method of that name. Only `viewIfReady`
/// may be called on the UI thread.
struct RunAccess {
    std::function<ViewPtr(const Run&, std::size_t index)> viewIfReady;
    std::function<ViewPtr(const Run&, std::size_t index, Progress&)> view;
    std::function<Diagnosis(const Run&, Progress&)> diagnose;
    std::function<LogLines(const Run&, const LogMessage&)> linesAround;
};

} // namespace npuscope
