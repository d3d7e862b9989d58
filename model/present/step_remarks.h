#pragma once

#include "device/device_figures.h"

namespace npuscope {

// What is said beside the time of a step.

/// "800 tokens/s generated"
Message describeTokenRate(const TokenRate& rate);

/// Tells why the vendor's step table has a shorter step. It is empty if the two do not differ in that way.
Message explainStepTable(const DeviceTotals& totals);

} // namespace npuscope
