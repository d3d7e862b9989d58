#include "store/op_table.h"

#include "base/parallel.h"

namespace npuscope {
namespace {

[[gnu::always_inline]] inline void appendValue(std::vector<Nanos>& starts, Row, std::optional<Nanos> start)
{
    appendTo(starts, start.value_or(OpTable::noStart));
}

template <class T>
[[gnu::always_inline]] inline void appendValue(std::vector<T>& column, Row, const T& value)
{
    appendTo(column, value);
}

template <class T>
[[gnu::always_inline]] inline void appendValue(OptionalColumn<T>& column, Row row, const T& value)
{
    column.set(row, value);
}

} // namespace

[[gnu::flatten]] Row OpTable::append(const Op& op)
{
    const auto row = static_cast<Row>(size());
    const auto appendToColumn = [row](OpColumnName, auto& column, const auto& value) {
        appendValue(column, row, value);
    };
    forEachColumn(appendToColumn, *this, op);
    return row;
}

void OpTable::keep(std::span<const Row> rows)
{
    keepRowsOfEach(rows, [this](const auto& visit) {
        forEachColumn([&](OpColumnName, auto& column) { visit(column); }, *this);
    });
}

void OpTable::sortByStart()
{
    const std::vector<Row> order =
        orderIfUnsorted(size(), [this](Row a, Row b) { return start[a] < start[b]; });
    if (!order.empty())
        keep(order);
}

std::int64_t OpTable::callsOf(std::span<const Row> rows) const
{
    if (!holdsTotals())
        return std::ssize(rows);
    std::int64_t sum = 0;
    for (const Row row : rows)
        sum += callsOf(row);
    return sum;
}

} // namespace npuscope
