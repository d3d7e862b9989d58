#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <numeric>
#include <vector>

namespace npuscope {

/// Merges two sorted stretches that are not empty. It moves only the part in which they overlap.
template <std::random_access_iterator Iterator, class Less>
void mergeOverlap(Iterator first, Iterator middle, Iterator last, const Less& less)
{
    if (less(*middle, *(middle - 1)))
        std::inplace_merge(std::upper_bound(first, middle, *middle, less), middle,
                           std::lower_bound(middle, last, *(middle - 1), less), less);
}

/// A stable sort that costs little where the input is in order already, as most of a profile is.
template <std::random_access_iterator Iterator, class Less>
void sortMostlySorted(Iterator first, Iterator last, const Less& less)
{
    constexpr std::ptrdiff_t few = 16;
    if (last - first <= few) {
        for (Iterator next = std::is_sorted_until(first, last, less); next != last; ++next) {
            if (less(*next, *(next - 1)))
                std::rotate(std::upper_bound(first, next, *next, less), next, next + 1);
        }
        return;
    }
    const Iterator middle = first + (last - first) / 2;
    sortMostlySorted(first, middle, less);
    sortMostlySorted(middle, last, less);
    mergeOverlap(first, middle, last, less);
}

template <class Range, class Key>
void sortMostlySortedBy(Range& range, const Key& key)
{
    sortMostlySorted(range.begin(), range.end(),
                     [&](const auto& a, const auto& b) { return std::invoke(key, a) < std::invoke(key, b); });
}

/// A stable sort in linear time, for keys below `keyCount`. Returns where the values of each key start, and
/// then their number.
template <class T, class Key>
std::vector<std::uint32_t> sortByCounting(std::vector<T>& values, std::size_t keyCount, const Key& key)
{
    std::vector<std::uint32_t> starts(keyCount + 1);
    for (const T& value : values)
        ++starts[std::invoke(key, value) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint32_t> next = starts;
    std::vector<T> sorted(values.size());
    for (const T& value : values)
        sorted[next[std::invoke(key, value)]++] = value;
    values = std::move(sorted);
    return starts;
}

/// Returns the index that `std::ranges::lower_bound` finds, in few steps if it is shortly after `hint`.
template <class Range, class Value, class Key = std::identity>
std::size_t lowerBoundNear(const Range& range, std::size_t hint, const Value& value, const Key& key = {})
{
    const auto isBefore = [&](std::size_t index) { return std::invoke(key, range[index]) < value; };
    std::size_t first = 0;
    std::size_t last = range.size();
    if (hint < last && isBefore(hint)) {
        std::size_t step = 1;
        for (; hint + step < last && isBefore(hint + step); step *= 2)
            hint += step;
        first = hint + 1;
        last = std::min(last, hint + step);
    } else if (hint < last && (hint == 0 || isBefore(hint - 1))) {
        return hint;
    }
    return std::ranges::lower_bound(range.begin() + first, range.begin() + last, value, {}, key) -
           range.begin();
}

} // namespace npuscope
