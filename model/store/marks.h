#pragma once

#include "base/nanos.h"

#include <optional>
#include <string>
#include <vector>

namespace npuscope {

/// A stretch of a timeline that the user has marked, with a note or without.
struct TimeMark {
    TimeRange range;
    std::string note{};

    bool operator==(const TimeMark&) const = default;
};

/// The zoom and the marks of a run's timeline, on the clock of the rank that was last shown.
struct KeptTimeline {
    /// All the time that this rank recorded.
    TimeRange extent;
    std::optional<TimeRange> visible{};
    std::vector<TimeMark> marks{};

    bool operator==(const KeptTimeline&) const = default;
};

/// Moves the times to the clock of a rank that recorded `extent`. The ranks of a job share a clock, nearly.
/// Where two do not, times count from the start of each.
KeptTimeline onClockOf(KeptTimeline kept, TimeRange extent);

std::vector<TimeMark> shifted(std::vector<TimeMark> marks, Nanos by);
KeptTimeline shifted(KeptTimeline kept, Nanos by);

} // namespace npuscope
