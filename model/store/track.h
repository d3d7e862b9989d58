#pragma once

#include "base/column.h"
#include "base/nanos.h"
#include "base/string_pool.h"
#include "store/packed_args.h"

#include <limits>
#include <optional>
#include <string>

namespace npuscope {

/// Slices are drawn but never counted: host calls, waits, annotations, Ascend's copies.
/// In a finished capture they are sorted by start, the longer first.
struct SliceTable {
    std::vector<Nanos> start;
    std::vector<Nanos> duration;
    std::vector<StringId> name;
    OptionalColumn<StringId> category;
    OptionalColumn<ArgsId> args;

    std::size_t size() const { return start.size(); }
    TimeRange range(Row row) const { return {start[row], start[row] + duration[row]}; }
    bool comesBefore(Row a, Row b) const
    {
        return start[a] != start[b] ? start[a] < start[b] : duration[a] > duration[b];
    }

    Row append(Nanos from, Nanos length, StringId title)
    {
        appendTo(start, from);
        appendTo(duration, length);
        appendTo(name, title);
        return static_cast<Row>(size() - 1);
    }

    void keep(std::span<const Row> rows)
    {
        keepRows(start, rows);
        keepRows(duration, rows);
        keepRows(name, rows);
        keepRows(category, rows);
        keepRows(args, rows);
    }
};

/// The slices of one host thread, device stream or derived line.
struct Track {
    std::string process;
    std::string name;
    /// The id of the device it describes; none for the host.
    std::optional<int> device;
    SliceTable slices;
};

/// A slice of `Capture::tracks`; false if there is none.
struct SliceRef {
    std::uint32_t track = std::numeric_limits<std::uint32_t>::max();
    Row row = 0;

    explicit operator bool() const { return *this != SliceRef{}; }
    bool operator==(const SliceRef&) const = default;
};

/// An arrow between two slices, such as from a forward op to its backward op. Each end is a time on a track.
struct Flow {
    std::uint32_t fromTrack = 0;
    std::uint32_t toTrack = 0;
    Nanos from = 0;
    Nanos to = 0;
};

/// A value that holds until its next sample. In a finished capture the samples are sorted by time.
struct Counter {
    std::string name;
    std::string unit;
    std::optional<int> device;
    std::vector<Nanos> time;
    std::vector<double> value;

    void add(Nanos when, double sample)
    {
        appendTo(time, when);
        appendTo(value, sample);
    }
};

} // namespace npuscope
