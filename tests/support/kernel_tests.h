#pragma once

#include "support/files.h"

namespace npuscope::test {

/// What `msprof op` writes on a 910B for one mixed kernel of 100 µs, with one cube and two vector cores.
///
///              time   busiest          L2 hits   conflicts   traffic
///     cube0    50 µs  MTE2 for 30 µs   90 %                  2,048 KB from GM to L1, of 4,096 KB at 40 GB/s
///     vector0  90 µs  MTE2 for 80 µs   20 %      30 %        30 GB/s from GM to UB
///     vector1  96 µs  MTE2 for 90 µs   100 %     10 %        50 GB/s from GM to UB
Files mixedKernelFiles(const std::string& folder = "OPPROF_1", const std::string& name = "softmax");

} // namespace npuscope::test
