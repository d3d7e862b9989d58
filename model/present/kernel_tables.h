#pragma once

#include "device/kernel_figures.h"
#include "present/table.h"

namespace npuscope {

// The tables of one kernel of a kernel test. Each has no rows if its counters were not recorded.

/// The pipelines that did any work, and each core's own arithmetic unit in any case.
Table kernelPipelineTable(const KernelFigures& kernel);
/// The hit rates of the caches and the conflicts of the vector unit, with their range over the cores.
Table kernelCounterTable(const KernelFigures& kernel);
/// The paths that carried any data.
Table kernelPathTable(const KernelFigures& kernel);
/// A row for each kind of core, with the range of its times.
Table kernelCoreKindTable(const KernelFigures& kernel);
/// A row for each core.
Table kernelCoreTable(const KernelFigures& kernel);

/// "GM → UB"
Message titleOf(DataPath path);
/// Three digits: "33.6 GB/s".
std::string formatPathRate(double rate);

} // namespace npuscope
