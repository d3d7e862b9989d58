#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace npuscope {

using Nanos = std::int64_t;

/// Importers keep times within this of zero (the year 2096), so differences never overflow.
inline constexpr Nanos latestTime = 4'000'000'000'000'000'000;
/// A longer event (11 days) is an overflowed one that never finished.
inline constexpr Nanos longestDuration = 1'000'000'000'000'000;

/// Whether an event can have lasted that long.
constexpr bool isPlausibleDuration(std::optional<Nanos> duration)
{
    return duration >= 0 && duration <= longestDuration;
}

/// Whether a time counts from 1970, as opposed to from the start of a host or a recording.
constexpr bool isWallClock(Nanos time)
{
    constexpr Nanos year2001 = 1'000'000'000'000'000'000;
    return time > year2001;
}

/// Half open: `start` is inside, `end` is not.
struct TimeRange {
    Nanos start = 0;
    Nanos end = 0;

    Nanos length() const { return end - start; }
    bool contains(Nanos time) const { return start <= time && time < end; }
    bool overlaps(TimeRange other) const { return start < other.end && other.start < end; }
    TimeRange shifted(Nanos by) const { return {start + by, end + by}; }
    TimeRange hull(TimeRange other) const { return {std::min(start, other.start), std::max(end, other.end)}; }
    /// The part that lies in `other`. Its length is zero or negative if there is none.
    TimeRange clippedTo(TimeRange other) const
    {
        return {std::max(start, other.start), std::min(end, other.end)};
    }
    Nanos overlapWith(TimeRange other) const { return std::max<Nanos>(0, clippedTo(other).length()); }
    bool operator==(const TimeRange&) const = default;
};

} // namespace npuscope
