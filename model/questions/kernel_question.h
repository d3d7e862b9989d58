#pragma once

#include "device/kernel_figures.h"
#include "present/table.h"

namespace npuscope {

/// What holds back one kernel of a kernel test.
struct KernelAnswer {
    /// "add takes 269 µs. The busiest pipeline is Load (MTE2), at 92 %"
    Message headline;
    /// The kind of kernel, its blocks, the clock, and which launch the figures are of.
    Message launch;
    /// What the counters suggest, a sentence or two each.
    std::vector<Message> advice;

    // A table has no rows if its counters were not recorded.
    Table pipelines;
    Table counters;
    Table paths;
    Table coreKinds;
    Table cores;

    /// The mean traffic of the kind of core that has each path, for a diagram.
    std::array<PathTraffic, dataPathKeys.size()> traffic{};
    /// Says whether the traffic is the mean of one core or that of all cores together.
    Message scope{};
    /// The fastest and the slowest of the cores that work longest. It is empty unless there are several.
    Message coreSpread{};

    /// The tables that have rows, with their titles. They leave out `cores`, which is long.
    std::vector<std::pair<Message, Table>> sections() const;
};

KernelAnswer askKernel(const KernelFigures& kernel);

} // namespace npuscope
