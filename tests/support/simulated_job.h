#pragma once

#include "demo/cluster_simulation.h"
#include "store/capture.h"

namespace npuscope::test {

/// What reading the rank's export would give, without the files.
NewCapture captureOfSimulated(const SimulatedRank& rank, int number);

} // namespace npuscope::test
