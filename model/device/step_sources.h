#pragma once

#include "store/capture.h"

namespace npuscope {

// Steps for a capture whose profiler marked none.

/// Three or more repeats of one op sequence that hold 80% of the ops; else none. O(n).
std::vector<Step> inferSteps(const OpTable& ops);

/// Gives each device without steps those that its ops suggest.
void inferMissingSteps(Capture& capture);

/// "step 12" and "aten::mul, seq = 5" without what differs from one to the next.
std::string_view rangeStem(std::string_view name);

/// The stems of the ranges that the user marked on the host more than once; those with most time first.
std::vector<std::string> repeatingRanges(const Capture& capture);

/// Makes the host ranges with the stem of `name` the steps. False if there are none.
bool takeStepsFromRanges(Capture& capture, std::string_view name);

} // namespace npuscope
