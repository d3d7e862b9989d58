#pragma once

#include "support/files.h"

namespace npuscope::test {

/// A made-up PyTorch job on Ascend, which can be written in each form that its profiler writes. Times are
/// microseconds.
struct EagerJob {
    struct Kernel {
        std::string type;
        std::string unit;
        int launch = 0;
        int start = 0;
        int duration = 0;
    };

    std::vector<TimeRange> marks;
    /// In order of launch and of start.
    std::vector<Kernel> kernels;

    /// The folder of one rank, with the trace and the op table.
    Files asText(int rank = 0) const;
    std::string asDatabase() const;
};

/// Four to eight steps of thirty kernels, whose device may run far behind the host. Only inside a property.
EagerJob randomEagerJob();

} // namespace npuscope::test
