#pragma once

#include "base/parallel.h"
#include "base/sorting.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace npuscope {

/// A position in a column table.
using Row = std::uint32_t;

/// A long column grows fourfold: pages that are reserved cost nothing, while each copy touches new ones.
template <class T>
[[gnu::noinline]] void growColumn(std::vector<T>& column)
{
    column.reserve(std::max<std::size_t>(1, column.size() * (column.size() >= 4096 ? 4 : 2)));
}

template <class T>
[[gnu::always_inline]] inline void appendTo(std::vector<T>& column, std::type_identity_t<T> value)
{
    if (column.size() == column.capacity()) [[unlikely]]
        growColumn(column);
    column.push_back(value);
}

/// Leaves in `column` only `rows`, in that order. No row is listed twice.
template <class T>
void keepRows(std::vector<T>& column, std::span<const Row> rows)
{
    // New pages cost more than copying does. So a stretch whose rows only trade places among themselves goes
    // back where it was, and one buffer serves all stretches.
    const std::size_t leastStretch = rows.size() < column.size() ? rows.size() : 4096;
    std::vector<T> stretch;
    stretch.reserve(rows.size());
    for (std::size_t row = 0, reach = 0; row < rows.size(); ++row) {
        stretch.push_back(column[rows[row]]);
        reach = std::max<std::size_t>(reach, rows[row]);
        if (reach == row && stretch.size() >= leastStretch && row + 1 < rows.size()) {
            std::copy(stretch.begin(), stretch.end(), column.begin() + (row + 1 - stretch.size()));
            stretch.clear();
        }
    }
    if (stretch.size() == rows.size())
        column = std::move(stretch);
    else
        std::copy(stretch.begin(), stretch.end(), column.end() - stretch.size());
}

/// A column that many captures do not record. It takes no memory until a value other than `T{}` is set.
template <class T>
class OptionalColumn {
public:
    T operator[](std::size_t row) const { return row < m_values.size() ? m_values[row] : T{}; }
    bool recorded() const { return !m_values.empty(); }

    [[gnu::always_inline]] void set(std::size_t row, T value)
    {
        if (row < m_values.size()) {
            m_values[row] = value;
        } else if (!(value == T{})) {
            if (row > m_values.size())
                m_values.resize(row);
            appendTo(m_values, value);
        }
    }

    /// Does nothing until the column has a value.
    void reserve(std::size_t rows) { m_values.reserve(recorded() ? rows : 0); }

    /// The stored values end at the last row that has one.
    std::vector<T>& values() { return m_values; }
    const std::vector<T>& values() const { return m_values; }

    void keep(std::span<const Row> rows)
    {
        if (!recorded())
            return;
        m_values.resize(std::max<std::size_t>(m_values.size(), rows.empty() ? 0 : std::ranges::max(rows) + 1));
        keepRows(m_values, rows);
        while (!m_values.empty() && m_values.back() == T{})
            m_values.pop_back();
    }

private:
    std::vector<T> m_values;
};

template <class T>
void keepRows(OptionalColumn<T>& column, std::span<const Row> rows)
{
    column.keep(rows);
}

/// Keeps these rows in each column that `forEachColumn(visit)` visits.
template <class ForEachColumn>
void keepRowsOfEach(std::span<const Row> rows, const ForEachColumn& forEachColumn)
{
    std::vector<std::function<void()>> tasks;
    forEachColumn([&](auto& column) { tasks.emplace_back([&column, rows] { keepRows(column, rows); }); });
    forEachInParallelIf(rows.size() > 50'000, tasks.size(), [&](std::size_t index) { tasks[index](); });
}

template <class... Columns>
void keepRowsOfAll(std::span<const Row> rows, Columns&... columns)
{
    keepRowsOfEach(rows, [&](const auto& visit) { (visit(columns), ...); });
}

template <class T>
std::vector<T> concatenated(const std::vector<std::vector<T>>& parts)
{
    std::vector<T> all;
    all.reserve(std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus(),
                                      [](const std::vector<T>& part) { return part.size(); }));
    for (const std::vector<T>& part : parts)
        all.insert(all.end(), part.begin(), part.end());
    return all;
}

inline std::vector<Row> allRows(std::size_t count)
{
    std::vector<Row> rows(count);
    std::iota(rows.begin(), rows.end(), Row{0});
    return rows;
}

/// Does what `sortMostlySorted` does.
template <class Less>
void sortOnAllThreads(std::span<Row> rows, const Less& less)
{
    if (rows.size() <= 100'000) {
        sortMostlySorted(rows.begin(), rows.end(), less);
        return;
    }
    const std::size_t half = rows.size() / 2;
    forEachInParallel(2, [&](std::size_t part) {
        sortOnAllThreads(part == 0 ? rows.first(half) : rows.subspan(half), less);
    });
    mergeOverlap(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(half), rows.end(), less);
}

/// The stable order of `count` rows under `less`; empty if they are in order already.
template <class Less>
std::vector<Row> orderIfUnsorted(std::size_t count, Less less)
{
    Row row = 1;
    while (row < count && !less(row, row - 1))
        ++row;
    if (row >= count)
        return {};
    std::vector<Row> rows = allRows(count);
    sortOnAllThreads(rows, less);
    return rows;
}

} // namespace npuscope
