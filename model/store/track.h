#pragma once

#include "base/column.h"
#include "base/message.h"
#include "base/nanos.h"
#include "base/string_pool.h"
#include "store/packed_args.h"

#include <limits>
#include <optional>
#include <string>

namespace npuscope {

/// What a host slice is to the analysis, whatever its producer calls it.
enum class SliceRole : std::uint8_t {
    None,
    StepMark,
    /// A layer of the model.
    Module,
    /// A call of a Python function.
    Frame,
    FrameworkOp,
    /// The call that queues an op on the device.
    Launch,
    /// The wait for the next batch.
    Loader,
    /// The wait for the device.
    Synchronize,
    /// A call that may compile an op.
    Compile,
    /// One node of the backward pass.
    Backward,
    Optimizer,
    /// A range that the user marked.
    UserRange,
    /// The call that puts an op into the launch queue, which another thread empties.
    Enqueue
};

constexpr bool isPythonCall(SliceRole role)
{
    return role == SliceRole::Frame || role == SliceRole::Module;
}

/// Whether it names a phase of the program, which the user may choose as a step or as a window.
constexpr bool isNamedRange(SliceRole role)
{
    return role == SliceRole::UserRange || role == SliceRole::Loader || role == SliceRole::Optimizer;
}

/// A slice of `Capture::tracks`; false if there is none.
struct SliceRef {
    std::uint32_t track = std::numeric_limits<std::uint32_t>::max();
    Row row = 0;

    explicit operator bool() const { return *this != SliceRef{}; }
    auto operator<=>(const SliceRef&) const = default;
};

/// Slices are drawn but never counted: host calls, waits, annotations, Ascend's copies.
/// In a finished capture they are sorted by start, the longer first.
struct SliceTable {
    std::vector<Nanos> start;
    std::vector<Nanos> duration;
    std::vector<StringId> name;
    OptionalColumn<StringId> category;
    OptionalColumn<ArgsId> args;
    /// The host call that sent a task which is no op, such as a copy or a wait. Only a device's track has it.
    OptionalColumn<SliceRef> sentBy;
    /// `role` and `rowsToParent` are derived once the table is complete and sorted. They are not saved.
    OptionalColumn<SliceRole> role;
    /// How many rows earlier the parent is; zero for none.
    OptionalColumn<Row> rowsToParent;

    std::size_t size() const { return start.size(); }
    /// Whether it pays to share the work on the table among threads.
    bool isLong() const { return size() > 20'000; }
    TimeRange range(Row row) const { return {start[row], start[row] + duration[row]}; }
    /// The innermost slice that holds this one whole.
    std::optional<Row> parentOf(Row row) const
    {
        return rowsToParent[row] == 0 ? std::nullopt : std::optional(row - rowsToParent[row]);
    }
    /// The innermost slice that holds `time` or starts then.
    std::optional<Row> innermostAt(Nanos time) const;
    /// The innermost slice of the role `wanted` that is `row` or holds it.
    std::optional<Row> innermostWith(SliceRole wanted, Row row) const;
    /// The first row from `from` on that has the role `wanted`, or `size` if none has.
    Row nextWith(SliceRole wanted, Row from) const;
    /// The first later row that starts once `row` has ended. The rows between them start inside `row`.
    Row firstAfter(Row row) const;
    /// Fills `rowsToParent`. O(n).
    void findParents();

    Row append(Nanos from, Nanos length, StringId title)
    {
        appendTo(start, from);
        appendTo(duration, length);
        appendTo(name, title);
        return static_cast<Row>(size() - 1);
    }

    void keep(std::span<const Row> rows);

    /// Returns the rows in the order that sorts the table, or none if it is sorted.
    std::vector<Row> sortingOrder() const;
    void sort();
};

/// The slices of one host thread, device stream or derived line.
struct Track {
    std::string process;
    std::string name;
    /// The id of the device it describes; none for the host.
    std::optional<int> device;
    SliceTable slices;
};

/// A link that the profiler recorded, such as from a forward op to its backward op. Each end is a time on a
/// track.
struct Flow {
    std::uint32_t fromTrack = 0;
    std::uint32_t toTrack = 0;
    Nanos from = 0;
    Nanos to = 0;
};

enum class CounterMeaning : std::uint8_t {
    Unknown,
    MemoryBytes,
    /// The frequency of the AI Cores, in MHz.
    CoreFrequency
};

/// A value that holds until its next sample. In a finished capture the samples are sorted by time.
struct Counter {
    std::string name;
    std::string unit;
    std::optional<int> device;
    std::vector<Nanos> time;
    std::vector<double> value;
    CounterMeaning meaning = CounterMeaning::Unknown;

    void add(Nanos when, double sample)
    {
        appendTo(time, when);
        appendTo(value, sample);
    }
};

/// Importers make up names for lanes that have only a number. They are stored in English, whatever the
/// language.
enum class LaneKind : std::uint8_t { Process, Thread, Stream, Plane, FrameworkOps, TaskLog };

/// Returns a name such as "Stream 7".
std::string laneName(LaneKind kind, std::string_view number = {});
std::string laneName(LaneKind kind, std::int64_t number);

/// Returns a message for a name that `laneName` made, and any other name as text.
Message titleOfLane(std::string_view name);

} // namespace npuscope
