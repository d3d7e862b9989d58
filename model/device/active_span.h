#pragma once

#include "base/nanos.h"

#include <optional>

namespace npuscope {

struct DeviceFigures;

/// Where the ops lie in the typical step. Ascend's step table counts only this as the step.
struct ActiveSpan {
    Nanos beforeFirstOp = 0;
    Nanos firstOpToLast = 0;
    /// Whether the vendor's table has these same two times. It does not if the device lags behind the host's
    /// marks, or if the table sets the time of receives apart.
    bool matchesStepTable = false;
};

/// It is known only for steps that PyTorch marked on Ascend, and only if the ops leave 1 % of them or more.
std::optional<ActiveSpan> measureActiveSpan(const DeviceFigures& figures);

} // namespace npuscope
