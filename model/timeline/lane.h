#pragma once

#include "base/column.h"
#include "base/nanos.h"

#include <optional>

namespace npuscope {

/// What to draw for some pixels of a lane level.
struct LaneMark {
    /// Pixels from the left of the view, clipped to it; at least one wide.
    int left = 0;
    int right = 0;
    /// The event drawn or, where several share the pixel, a long one among them.
    Row row = 0;
    /// The share of the pixel that is busy; 1 for an event of its own.
    float fill = 1;
    bool folded = false;
};

/// A sorted view of some rows of an op or slice table, stacked into levels on which nothing overlaps.
/// It points into the table's columns, which must outlive it.
class Lane {
public:
    /// `rows` are in order of start. O(n log levels).
    Lane(std::span<const Nanos> starts, std::span<const Nanos> durations, std::span<const Row> rows);

    std::size_t levelCount() const { return m_levels.size(); }
    std::size_t size() const { return m_size; }
    std::span<const Row> rows(std::size_t level) const { return m_levels[level].rows; }
    TimeRange range(Row row) const { return {m_starts[row], m_starts[row] + m_durations[row]}; }

    /// Time of `range` that the level's events fill. O(log n).
    Nanos busy(std::size_t level, TimeRange range) const;
    /// The events that overlap `range` or, with no length, lie in it. O(log n).
    std::span<const Row> within(std::size_t level, TimeRange range) const;
    /// The event at `time`, else the nearest within `slack` of it.
    std::optional<Row> at(std::size_t level, Nanos time, Nanos slack) const;
    /// The level on which `row` lies, if it is in this lane.
    std::optional<std::size_t> levelOf(Row row) const;
    /// The event `offset` places after `row` on its level.
    std::optional<Row> neighbour(Row row, int offset) const;
    /// Replaces `marks` with the level as seen through `width` pixels. O(width × log n), and O(width) when
    /// zoomed far out, where a pixel's edges may be off by half of it.
    void draw(std::size_t level, TimeRange view, int width, std::vector<LaneMark>& marks) const;

private:
    /// The state of a level at one of many evenly spaced times.
    struct GridPoint {
        Nanos busy = 0;
        /// The first event that starts at or after it.
        std::uint32_t next = 0;
        /// The event that runs then, else the last before.
        Row row = 0;
    };

    /// The events of one level. A copy of each one's times would take more memory than the capture's slices do.
    struct Level {
        static constexpr std::size_t eventsPerSum = 4;

        std::span<const Nanos> starts;
        std::span<const Nanos> durations;
        std::vector<Row> rows{};
        /// Summed duration of the events before every `eventsPerSum`th.
        std::vector<Nanos> sums{};
        /// For a level of many events: a point every two to the `gridShift` ns from its first start, about
        /// one for eight events. A pixel then costs one look-up instead of a search.
        std::vector<GridPoint> grid{};
        int gridShift = 0;

        Nanos start(std::size_t index) const { return starts[rows[index]]; }
        Nanos duration(std::size_t index) const { return durations[rows[index]]; }
        Nanos end(std::size_t index) const { return start(index) + duration(index); }
        /// `index` may be the number of events.
        Nanos busyBefore(std::size_t index) const;
        /// Of the events from `first` to before `last`, the one in the middle of their summed duration.
        std::size_t middleOf(std::size_t first, std::size_t last) const;
        std::size_t firstFrom(Nanos time, std::size_t hint = 0) const;
        Nanos busyUntil(std::size_t next, Nanos time) const;
        void buildSums();
        void buildGrid();
        void drawFromGrid(TimeRange view, int width, std::vector<LaneMark>& marks) const;
    };

    std::optional<std::size_t> indexIn(const Level& level, Row row) const;

    std::span<const Nanos> m_starts;
    std::span<const Nanos> m_durations;
    std::vector<Level> m_levels;
    std::size_t m_size = 0;
};

} // namespace npuscope
