#pragma once

#include "replay/tasks.h"

namespace npuscope {

/// Adds the points and the dependencies of the host and of `tasks`, and gives the tasks their points. Returns
/// the point at which the host had launched all of the window.
Point buildGraph(StepGraph& graph, const DeviceFigures& figures, const ReplayWindow& window,
                 const HostThreads& threads, DeviceTasks& tasks);

} // namespace npuscope
