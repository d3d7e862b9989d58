#pragma once

#include "present/table.h"
#include "store/capture.h"

namespace npuscope {

/// Which ops seem to take most time, by a sample of a trace. A sample has no totals, steps or idle time, and a
/// few long collectives would decide its shares by chance. So this has only the shares of the other ops.
struct SampleAnswer {
    std::string runName;
    Message headline;
    /// What the sample is, and what it leaves out.
    Message caveat;
    /// The share of each unit. It is empty if all ops ran on one.
    Message units;
    Table table;
};

/// `share` is that of the trace's bytes. The answer is about the sample's first device, and empty if the sample
/// has too few ops to go by.
std::optional<SampleAnswer> askSample(const std::string& runName, const CapturePtr& sample, double share,
                                      bool hasOtherRanks);

} // namespace npuscope
