#pragma once

#include "store/track.h"
#include "store/unit.h"

#include <array>

namespace npuscope {

/// One side of an op. Each text lists the tensors, separated by `;`: "32,3,224,224;64", "float32;int32".
struct TensorList {
    StringId shapes{};
    StringId types{};
    StringId formats{};

    bool operator==(const TensorList&) const = default;
};

/// The pipelines of an AI Core. `Move` is traffic inside the core.
enum class Pipe : std::uint8_t { Cube, Vector, Scalar, Load, Store, Move };
inline constexpr std::array allPipes{Pipe::Cube, Pipe::Vector, Pipe::Scalar,
                                     Pipe::Load, Pipe::Store,  Pipe::Move};

/// The share of an op's cycles in which each pipeline worked. They run together, so the sum may pass 1.
class PipeRatios {
public:
    std::optional<double> operator[](Pipe pipe) const;
    /// Keeps the larger of this and an earlier value: a mixed op has a ratio for each of its two cores.
    void raise(Pipe pipe, double ratio);
    std::optional<Pipe> busiest() const;
    bool operator==(const PipeRatios&) const = default;
    auto& stored() { return m_stored; }

private:
    /// Ten-thousandths plus one; zero is unknown.
    std::array<std::uint16_t, allPipes.size()> m_stored{};
};

/// One execution on a device: a row of `OpTable`.
struct Op {
    std::optional<Nanos> start;
    Nanos duration = 0;
    StringId name{};
    StringId type{};
    Unit unit = Unit::Other;
    StringId stream{};
    TensorList inputs;
    TensorList outputs;
    PipeRatios pipes;
    ArgsId args{};
};

/// A device's ops, as columns. Once sorted, a row is an op's stable id: the first `timedCount()` rows have
/// a start and are in order of it, and the rest have only a duration.
struct OpTable {
    static constexpr Nanos noStart = std::numeric_limits<Nanos>::max();

    std::vector<Nanos> start;
    std::vector<Nanos> duration;
    std::vector<StringId> name;
    std::vector<StringId> type;
    std::vector<Unit> unit;
    OptionalColumn<StringId> stream;
    OptionalColumn<TensorList> inputs;
    OptionalColumn<TensorList> outputs;
    OptionalColumn<PipeRatios> pipes;
    OptionalColumn<ArgsId> args;
    /// The slice on the framework's thread that launched the op.
    OptionalColumn<SliceRef> launch;
    /// The runtime call that queued it, where that runs on another thread.
    OptionalColumn<SliceRef> runtimeCall;
    /// What the model called: `aten::conv2d`, or a TensorFlow node.
    OptionalColumn<StringId> frameworkOp;
    /// The slice of that PyTorch call.
    OptionalColumn<SliceRef> frameworkCall;
    /// The type of a TensorFlow node: `Conv2D`.
    OptionalColumn<StringId> frameworkType;
    /// That call's input shapes, spelled like `TensorList::shapes`.
    OptionalColumn<StringId> frameworkShapes;

    std::size_t size() const { return duration.size(); }
    bool empty() const { return duration.empty(); }
    bool isTimed(Row row) const { return start[row] != noStart; }
    TimeRange range(Row row) const { return {start[row], start[row] + duration[row]}; }
    /// The kernel's own input shapes, else those of its framework op.
    StringId shapes(Row row) const
    {
        return inputs[row].shapes != StringId::None ? inputs[row].shapes : frameworkShapes[row];
    }

    /// The first row that starts at or after `time`. O(log n).
    Row firstFrom(Nanos time) const
    {
        return static_cast<Row>(std::ranges::lower_bound(start, time) - start.begin());
    }
    Row timedCount() const { return firstFrom(noStart); }

    Row append(const Op& op);
    void keep(std::span<const Row> rows);
    /// Stable: ops that start together stay in the order of their source.
    void sortByStart();
};

} // namespace npuscope
