#pragma once

#include "store/track.h"

#include <map>

namespace npuscope {

/// The few arguments of a slice that importers need. Numbers are stored plus one, so zero is "absent".
struct SlicePlace {
    std::uint32_t device = 0;
    std::uint32_t stream = 0;

    bool operator==(const SlicePlace&) const = default;
};

/// The slices of one (`pid`, `tid`), sorted, before anything is known to be an op.
struct RawLane {
    StringId pid{};
    StringId tid{};
    /// Whether the slices were stamped zero among real times. Their durations then hold, but their starts do
    /// not.
    bool untimed = false;
    SliceTable slices;
    /// What the dialect asked for as `ArgumentUse::Detail`: a task's type, a call's inputs or a graph node.
    OptionalColumn<StringId> detail;
    /// The number that a call shares with the ops it launches, plus one.
    OptionalColumn<std::uint64_t> link;
    OptionalColumn<SlicePlace> place;

    std::optional<Nanos> startOf(Row row) const
    {
        return untimed ? std::nullopt : std::optional(slices.start[row]);
    }

    void keep(std::span<const Row> rows)
    {
        slices.keep(rows);
        keepRowsOfAll(rows, detail, link, place);
    }

    void sort()
    {
        if (const std::vector<Row> order = slices.sortingOrder(); !order.empty())
            keep(order);
    }
};

/// One end of a flow. Ends with equal `category` and `id` belong together.
struct FlowEnd {
    /// Ids that are no number, or too large a one, are hashed and told from the others by this bit.
    static constexpr std::uint64_t hashedId = std::uint64_t{1} << 63;

    std::uint64_t id = 0;
    Nanos time = 0;
    StringId category{};
    std::uint32_t lane : 30 = 0;
    std::uint32_t isStart : 1 = 0;
    /// A step ends one flow and starts the next.
    std::uint32_t isStep : 1 = 0;
};

/// A slice with the number of a step among its arguments.
struct StepMark {
    std::uint32_t lane = 0;
    StringId category{};
    std::int64_t number = 0;
    TimeRange range;
};

/// An allocation or release of device memory.
struct MemoryEvent {
    Nanos time = 0;
    std::uint32_t lane = 0;
    int device = 0;
    std::uint64_t address = 0;
    std::int64_t change = 0;
    std::optional<std::int64_t> allocated;
    std::optional<std::int64_t> reserved;
    /// The owner is set only where the event itself names it.
    StringId owner{};
};

struct RawCounter {
    StringId pid{};
    Counter counter;
};

struct RawProcess {
    std::string name;
    std::string labels;
};

/// Chrome trace events in columns, with no meaning given to them yet: which producer wrote a file shows
/// only in metadata that may come last.
struct RawTrace {
    /// The lanes are in order of first appearance.
    std::vector<RawLane> lanes;
    std::map<StringId, RawProcess> processes;
    std::map<std::pair<StringId, StringId>, std::string> threadNames;
    std::vector<FlowEnd> flowEnds;
    std::vector<StepMark> stepMarks;
    std::vector<MemoryEvent> memory;
    std::vector<RawCounter> counters;
    /// The text around the event array.
    std::string header;
    /// The category given to slices that never ended; their duration is zero.
    StringId unfinished{};

    const RawProcess& process(StringId pid) const
    {
        static const RawProcess unnamed;
        const auto found = processes.find(pid);
        return found == processes.end() ? unnamed : found->second;
    }

    std::string_view threadName(const RawLane& lane) const
    {
        const auto found = threadNames.find({lane.pid, lane.tid});
        return found == threadNames.end() ? std::string_view() : found->second;
    }

    template <class Test>
    bool hasProcess(Test test) const
    {
        return std::ranges::any_of(
            processes, [&](const auto& entry) { return test(std::string_view(entry.second.name)); });
    }
};

} // namespace npuscope
