#pragma once

#include "device/device_figures.h"

namespace npuscope {

/// Where a rank's ops are: which of the run's captures, and which of its devices.
struct RankKey {
    std::size_t capture = 0;
    std::size_t device = 0;

    bool operator==(const RankKey&) const = default;
};

/// What is kept of one device of a job, whether or not its ops are in memory. All that spans ranks is computed
/// from these.
struct RankSummary : DeviceTotals {
    struct Exchange {
        CollectiveKind kind = CollectiveKind::Other;
        Nanos duration = 0;
    };

    RankKey key;
    DeviceFacts device;
    /// As in `CaptureFacts`.
    bool omitsOps = false;
    /// As in `DeviceMemory`.
    std::optional<std::int64_t> peakBytes;
    std::optional<std::int64_t> capacityBytes;
    bool peakIsImpossible = false;
    bool peakIsOfProcess = false;
    /// In the order of `Device::collectives`.
    std::vector<Exchange> collectives;
};

using RankPtr = std::shared_ptr<const RankSummary>;

/// Of `types`, it keeps the largest only.
RankPtr summariseRank(const DeviceFigures& figures, RankKey key);

} // namespace npuscope
