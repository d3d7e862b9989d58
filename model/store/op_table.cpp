#include "store/op_table.h"

#include <cmath>

namespace npuscope {
namespace {

constexpr double ratioScale = 10'000;
constexpr double largestRatio = 6;

} // namespace

std::optional<double> PipeRatios::operator[](Pipe pipe) const
{
    const std::uint16_t stored = m_stored[static_cast<std::size_t>(pipe)];
    return stored == 0 ? std::nullopt : std::optional((stored - 1) / ratioScale);
}

void PipeRatios::raise(Pipe pipe, double ratio)
{
    if (!(ratio >= 0 && ratio <= largestRatio))
        return;
    std::uint16_t& stored = m_stored[static_cast<std::size_t>(pipe)];
    stored = std::max(stored, static_cast<std::uint16_t>(std::lround(ratio * ratioScale) + 1));
}

std::optional<Pipe> PipeRatios::busiest() const
{
    const auto largest = std::ranges::max_element(m_stored);
    return *largest <= 1 ? std::nullopt : std::optional(allPipes[largest - m_stored.begin()]);
}

Row OpTable::append(const Op& op)
{
    const auto row = static_cast<Row>(size());
    stopIfCancelled(row);
    appendTo(start, op.start.value_or(noStart));
    appendTo(duration, op.duration);
    appendTo(name, op.name);
    appendTo(type, op.type);
    appendTo(unit, op.unit);
    stream.set(row, op.stream);
    inputs.set(row, op.inputs);
    outputs.set(row, op.outputs);
    pipes.set(row, op.pipes);
    args.set(row, op.args);
    return row;
}

void OpTable::keep(std::span<const Row> rows)
{
    [&](auto&... columns) {
        (keepRows(columns, rows), ...);
    }(start, duration, name, type, unit, stream, inputs, outputs, pipes, args, launch, runtimeCall, frameworkOp,
      frameworkCall, frameworkType, frameworkShapes);
}

void OpTable::sortByStart()
{
    const std::vector<Row> order =
        orderIfUnsorted(size(), [this](Row a, Row b) { return start[a] < start[b]; });
    if (!order.empty())
        keep(order);
}

} // namespace npuscope
