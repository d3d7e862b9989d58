#pragma once

#include "store/tensor.h"
#include "store/track.h"
#include "store/unit.h"

#include <array>

namespace npuscope {

/// The pipelines of an AI Core. `Move` is traffic inside the core.
enum class Pipe : std::uint8_t { Cube, Vector, Scalar, Load, Store, Move };
inline constexpr std::array allPipes{Pipe::Cube, Pipe::Vector, Pipe::Scalar,
                                     Pipe::Load, Pipe::Store,  Pipe::Move};

/// The spelling in JSON; the catalogue words it under `pipe.<key>`.
constexpr std::string_view keyOf(Pipe pipe)
{
    constexpr std::array<std::string_view, allPipes.size()> keys{"cube", "vector", "scalar",
                                                                 "load", "store",  "move"};
    return keys[static_cast<std::size_t>(pipe)];
}

/// The share of an op's cycles in which each pipeline worked. They run together, so the sum may pass 1.
class PipeRatios {
public:
    std::optional<double> operator[](Pipe pipe) const { return at(static_cast<std::size_t>(pipe)); }
    /// Keeps the larger of this and an earlier value: a mixed op has a ratio for each of its two cores.
    void raise(Pipe pipe, double ratio) { raiseAt(static_cast<std::size_t>(pipe), ratio); }
    /// The cycles that the ratios are of, as a share of the op's duration. The rest is starting and waiting.
    std::optional<double> coreShare() const { return at(allPipes.size()); }
    void raiseCoreShare(double share) { raiseAt(allPipes.size(), share); }
    std::optional<Pipe> busiest() const
    {
        const auto* largest = std::max_element(m_stored.begin(), m_stored.begin() + allPipes.size());
        return *largest <= 1 ? std::nullopt : std::optional(allPipes[largest - m_stored.begin()]);
    }
    bool isRecorded() const
    {
        return std::ranges::any_of(m_stored, [](std::uint16_t stored) { return stored != 0; });
    }
    bool operator==(const PipeRatios&) const = default;
    auto& stored() { return m_stored; }
    const auto& stored() const { return m_stored; }

private:
    static constexpr double ratioScale = 10'000;
    static constexpr double largestRatio = 6;

    std::optional<double> at(std::size_t index) const
    {
        return m_stored[index] == 0 ? std::nullopt : std::optional((m_stored[index] - 1) / ratioScale);
    }
    void raiseAt(std::size_t index, double ratio)
    {
        if (!(ratio >= 0 && ratio <= largestRatio))
            return;
        // Rounded half up, as by `std::lround` but with no call.
        const int rounded = (static_cast<int>(ratio * ratioScale * 2) + 1) / 2;
        m_stored[index] = std::max(m_stored[index], static_cast<std::uint16_t>(rounded + 1));
    }

    /// The pipelines' ratios and then the core's share, in ten-thousandths plus one. Zero is unknown.
    std::array<std::uint16_t, allPipes.size() + 1> m_stored{};
};

/// How an op's column is known outside the program. Neither may change or be used again.
struct OpColumnName {
    /// The number of the column's field in a saved run.
    std::uint32_t field = 0;
    /// The column's name in SQL or, for tensors, what the names start with. Empty if it is not exported.
    std::string_view sql;
};

/// An op's columns, declared once for one op and for a table of them. Appending, filtering, saving and SQL all
/// go through `forEachColumn`.
template <class Start, template <class> class Required, template <class> class Optional>
struct OpColumns {
    Start start{};
    Required<Nanos> duration{};
    Required<StringId> name{};
    Required<StringId> type{};
    Required<Unit> unit{};
    Optional<StringId> stream{};
    Optional<TensorList> inputs{};
    Optional<TensorList> outputs{};
    Optional<PipeRatios> pipes{};
    Optional<ArgsId> args{};
    /// The slice on the framework's thread that launched the op.
    Optional<SliceRef> launch{};
    /// The runtime call that queued it, where that runs on another thread.
    Optional<SliceRef> runtimeCall{};
    /// What the model called: an op of an eager framework, or a node of a graph.
    Optional<StringId> frameworkOp{};
    /// The slice of `frameworkOp`.
    Optional<SliceRef> frameworkCall{};
    /// The type of `frameworkOp`, where that is a node of a graph.
    Optional<StringId> frameworkType{};
    /// The input shapes and types of `frameworkOp`, spelled as in `TensorList`.
    Optional<StringId> frameworkShapes{};
    Optional<StringId> frameworkInputTypes{};
    /// The index in `Device::works`, plus one.
    Optional<std::uint32_t> work{};
    /// The share of the call's work that other kernels do, where several do the work of one call.
    Optional<double> workOfOthers{};
    /// How many calls the duration is the sum of. Only a table of totals has it, whose rows have no start.
    Optional<std::uint32_t> calls{};
};

/// Calls `visit(name, column...)` for each column, with that column of each of `holders`.
template <class Visit, class... Holders>
void forEachColumn(Visit visit, Holders&... holders)
{
    visit(OpColumnName{1, "start_ns"}, holders.start...);
    visit(OpColumnName{2, "duration_ns"}, holders.duration...);
    visit(OpColumnName{3, "name"}, holders.name...);
    visit(OpColumnName{4, "type"}, holders.type...);
    visit(OpColumnName{5, "unit"}, holders.unit...);
    visit(OpColumnName{6, "stream"}, holders.stream...);
    visit(OpColumnName{7, "input"}, holders.inputs...);
    visit(OpColumnName{8, "output"}, holders.outputs...);
    visit(OpColumnName{9}, holders.pipes...);
    visit(OpColumnName{10}, holders.args...);
    visit(OpColumnName{11}, holders.launch...);
    visit(OpColumnName{12}, holders.runtimeCall...);
    visit(OpColumnName{13, "framework_op"}, holders.frameworkOp...);
    visit(OpColumnName{14}, holders.frameworkCall...);
    visit(OpColumnName{15, "framework_type"}, holders.frameworkType...);
    visit(OpColumnName{16, "framework_shapes"}, holders.frameworkShapes...);
    visit(OpColumnName{17, "framework_input_types"}, holders.frameworkInputTypes...);
    visit(OpColumnName{18}, holders.work...);
    visit(OpColumnName{19}, holders.workOfOthers...);
    visit(OpColumnName{20}, holders.calls...);
}

template <class T>
using OneValue = T;
template <class T>
using RequiredColumn = std::vector<T>;

/// One execution on a device: a row of `OpTable`.
using Op = OpColumns<std::optional<Nanos>, OneValue, OneValue>;

/// A device's ops, as columns. Once sorted, a row is an op's stable id: the first `timedCount()` rows have
/// a start and are in order of it, and the rest have only a duration.
struct OpTable : OpColumns<std::vector<Nanos>, RequiredColumn, OptionalColumn> {
    static constexpr Nanos noStart = std::numeric_limits<Nanos>::max();

    std::size_t size() const { return duration.size(); }
    bool empty() const { return duration.empty(); }
    bool isTimed(Row row) const { return start[row] != noStart; }
    TimeRange range(Row row) const { return {start[row], start[row] + duration[row]}; }
    bool holdsTotals() const { return calls.recorded(); }
    std::int64_t callsOf(Row row) const { return std::max<std::uint32_t>(1, calls[row]); }
    std::int64_t callsOf(std::span<const Row> rows) const;
    /// The kernel's own input shapes, else those of its framework op.
    StringId shapes(Row row) const
    {
        return inputs[row].shapes != StringId::None ? inputs[row].shapes : frameworkShapes[row];
    }

    TensorList frameworkInputs(Row row) const { return {frameworkShapes[row], frameworkInputTypes[row]}; }
    /// The host call that sent the op to the device: the runtime's if that was recorded, else the launch.
    SliceRef senderOf(Row row) const { return runtimeCall[row] ? runtimeCall[row] : launch[row]; }
    /// The first row that starts at or after `time`. O(log n).
    Row firstFrom(Nanos time) const
    {
        return static_cast<Row>(std::ranges::lower_bound(start, time) - start.begin());
    }
    Row timedCount() const { return firstFrom(noStart); }

    Row append(const Op& op);
    void keep(std::span<const Row> rows);
    /// The sort is stable, so ops that start together stay in the order of their source.
    void sortByStart();
};

} // namespace npuscope
