#pragma once

#include "device/device_figures.h"

namespace npuscope {

/// Where a rank's ops are: which of the run's captures, and which of its devices.
struct RankKey {
    std::size_t capture = 0;
    std::size_t device = 0;

    bool operator==(const RankKey&) const = default;
};

/// A collective without its op.
struct CollectiveRecord {
    /// `group` indexes `RankSummary::groupNames`.
    std::uint32_t group = 0;
    CollectiveKind kind = CollectiveKind::Other;
    /// Whether it counts towards the typical step.
    bool isTypical = false;
    /// Whether a digest keeps it. Clocks are aligned on these alone, so that digests give the same offsets.
    bool isSampled = true;
    std::size_t nameHash = 0;
    std::optional<Nanos> start;
    Nanos duration = 0;
    /// The amounts below are copies of the members of `Collective` with the same names.
    std::optional<std::int64_t> bytes;
    std::optional<std::int64_t> movedBytes;
    std::optional<Nanos> transit;
    std::optional<Nanos> linkTime;
    /// The number of calls. It is more than one for a `CollectiveSum`, which has no start.
    std::int64_t count = 1;

    /// The collective must have a start.
    TimeRange range() const { return {*start, *start + duration}; }
};

inline constexpr std::size_t mostStepCosts = 30;

/// What is kept of one device of a job, whether or not its ops are in memory. All that spans ranks is computed
/// from these.
struct RankSummary : DeviceTotals, SavedSummary {
    RankKey key;
    DeviceFacts device;
    /// The four facts about memory are copied from `DeviceMemory`.
    std::optional<std::int64_t> peakBytes;
    std::optional<std::int64_t> capacityBytes;
    bool peakIsImpossible = false;
    bool peakIsOfProcess = false;
    /// The collectives are in the order of `Device::collectives`, then those of `Digest::leftOut`.
    std::vector<CollectiveRecord> collectives;
    std::vector<std::string> groupNames;
    std::vector<Link> links;
    /// The number of steps that the typical collectives are from. It is zero without a `split`.
    std::int64_t collectiveSteps = 0;

    /// Whether `split` is of a step, and not of a whole capture.
    bool isSplitByStep() const { return perStep || has(Capability::StepTable); }
};

using RankPtr = std::shared_ptr<const RankSummary>;

/// The summary keeps only the largest of the figures' `types`.
RankPtr summariseRank(const DeviceFigures& figures, RankKey key);

/// The `RankSummary::split` of a device that has only its collectives.
std::optional<StepSplit> reportedSplitOf(const DeviceFigures& figures);

} // namespace npuscope
