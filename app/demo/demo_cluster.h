#pragma once

#include "demo/cluster_simulation.h"
#include "demo/demo_model.h"

namespace npuscope {

/// A folder for each rank, as torch_npu exports it at level 1, without the trace.
DemoFiles demoClusterFiles(const ClusterPlan& plan);

} // namespace npuscope
