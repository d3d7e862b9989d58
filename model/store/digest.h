#pragma once

#include "store/collective.h"

namespace npuscope {

/// A rank's typical step in the terms that a capture and the vendor's tables share.
struct StepSplit {
    Nanos computing = 0;
    Nanos exposed = 0;
    Nanos free = 0;
    /// Communication beside compute, which is no part of the step's length.
    Nanos overlapped = 0;
    /// `transfer`, `stageWait` and `rankWait` are parts of `exposed`. The rest of it could not be split.
    Nanos transfer = 0;
    Nanos stageWait = 0;
    Nanos rankWait = 0;

    Nanos total() const { return computing + exposed + free; }
};

/// An op type, or a host call that leaves the device idle, with its time in the typical step.
struct StepCost {
    std::string name;
    /// For an op type, the input shapes that take most time.
    std::string shapes;
    Nanos time = 0;
};

/// The typical collectives of one group and kind that a digest leaves out. Their amounts are summed, and either
/// all of them have an amount or none has.
struct CollectiveSum {
    StringId group{};
    CollectiveKind kind = CollectiveKind::Other;
    std::int64_t count = 0;
    Nanos duration = 0;
    /// The amounts below are sums of the members of `Collective` with the same names.
    std::optional<std::int64_t> bytes;
    std::optional<std::int64_t> movedBytes;
    std::optional<Nanos> transit;
    std::optional<Nanos> linkTime;
};

/// The part of a rank's summary that comes from all its ops, and that a digest therefore saves as it is.
struct SavedSummary {
    /// The number of all the rank's ops, though a digest holds fewer.
    std::int64_t opCount = 0;
    /// The split is unknown without a budget or the vendor's step table.
    std::optional<StepSplit> split;
    /// The op types and the idle host calls with the most time, longest first. Only a rank with collectives has
    /// them.
    std::vector<StepCost> computeCosts;
    std::vector<StepCost> idleCosts;
    /// The waits are summed over the typical collectives of a group, with sends and receives apart. `op` is the
    /// index in `RankSummary::collectives` of the first such collective.
    std::vector<PeerWait> waits;
};

/// What is saved of a rank, besides its steps, its links and a sample of its collectives.
struct Digest : SavedSummary {
    /// The times of `Parts`; empty without a split.
    std::vector<Nanos> typicalParts;
    std::vector<CollectiveSum> leftOut;
};

} // namespace npuscope
