#pragma once

#include "base/nanos.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace npuscope {

/// The median of an even count is halfway between the middle two (integers round down). Reorders `values`,
/// which are not empty.
template <class T>
T medianOf(std::vector<T>& values)
{
    const auto upper = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), upper, values.end());
    if (values.size() % 2 == 1)
        return *upper;
    const T lower = *std::max_element(values.begin(), upper);
    return lower + (*upper - lower) / 2;
}

/// Whether three quarters of `values` lie within a factor of two of `median`, so that it can be called typical.
inline bool isTypicalOf(std::int64_t median, std::span<const std::int64_t> values)
{
    const auto alike = std::ranges::count_if(
        values, [&](std::int64_t value) { return value - median <= median && median - value <= value; });
    return alike * 4 >= std::ssize(values) * 3;
}

/// Nearest rank: the smallest value that `percent` of them do not pass. Reorders `values`, which are not empty.
inline Nanos percentileOf(std::vector<Nanos>& values, int percent)
{
    const auto nth =
        values.begin() + std::max<std::ptrdiff_t>((std::ssize(values) * percent + 99) / 100 - 1, 0);
    std::nth_element(values.begin(), nth, values.end());
    return *nth;
}

/// The first of the pairs with the largest `second`. `entries` are not empty.
template <class Entries>
const auto& largestEntry(const Entries& entries)
{
    return *std::ranges::max_element(entries, {}, [](const auto& entry) { return entry.second; });
}

inline double shareOf(std::int64_t part, std::int64_t whole)
{
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// Divides each of `sums` by `count`, rounding down, then hands the nanoseconds lost to the largest
/// fractions, so that the means add up to the mean of the total.
std::vector<Nanos> meansThatAddUp(std::span<const Nanos> sums, std::int64_t count);

/// The smallest 1, 2 or 5 times a power of ten that is at least `least`.
Nanos roundStep(Nanos least);

inline Nanos medianOfCopy(std::span<const Nanos> values)
{
    std::vector<Nanos> copy(values.begin(), values.end());
    return medianOf(copy);
}

} // namespace npuscope
