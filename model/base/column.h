#pragma once

#include "base/progress.h"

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
void appendTo(std::vector<T>& column, const std::type_identity_t<T>& value)
{
    if (column.size() == column.capacity() && column.size() >= 4096) [[unlikely]]
        column.reserve(column.size() * 4);
    column.push_back(value);
}

/// A column that many captures do not record. It takes no memory until a value other than `T{}` is set.
template <class T>
class OptionalColumn {
public:
    T operator[](std::size_t row) const { return row < m_values.size() ? m_values[row] : T{}; }
    bool recorded() const { return !m_values.empty(); }

    void set(std::size_t row, const T& value)
    {
        if (row < m_values.size()) {
            m_values[row] = value;
        } else if (!(value == T{})) {
            if (row > m_values.size())
                m_values.resize(row);
            appendTo(m_values, value);
        }
    }

    /// Up to the last row that has a value.
    std::vector<T>& values() { return m_values; }
    const std::vector<T>& values() const { return m_values; }

    void keep(std::span<const Row> rows)
    {
        if (!recorded())
            return;
        stopIfCancelled();
        OptionalColumn kept;
        kept.m_values.reserve(rows.size());
        for (std::size_t row = 0; row < rows.size(); ++row)
            kept.set(row, (*this)[rows[row]]);
        *this = std::move(kept);
    }

private:
    std::vector<T> m_values;
};

/// Leaves in `column` only `rows`, in that order.
template <class T>
void keepRows(std::vector<T>& column, std::span<const Row> rows)
{
    stopIfCancelled();
    std::vector<T> kept(rows.size());
    std::ranges::transform(rows, kept.begin(), [&](Row row) { return column[row]; });
    column = std::move(kept);
}

template <class T>
void keepRows(OptionalColumn<T>& column, std::span<const Row> rows)
{
    column.keep(rows);
}

inline std::vector<Row> allRows(std::size_t count)
{
    std::vector<Row> rows(count);
    std::iota(rows.begin(), rows.end(), Row{0});
    return rows;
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
    std::size_t comparisons = 0;
    std::stable_sort(rows.begin(), rows.end(), [&](Row a, Row b) {
        stopIfCancelled(comparisons++);
        return less(a, b);
    });
    return rows;
}

} // namespace npuscope
