#include "sql/row_order.h"

#include "base/number_map.h"

#include <bit>
#include <numeric>

namespace npuscope {

namespace {

/// The identity is equal for texts that are stored at the same place, and for equal numbers.
std::uint64_t identityOf(const SqlValue& value)
{
    if (const auto* text = std::get_if<std::string_view>(&value))
        return reinterpret_cast<std::uintptr_t>(text->data()) ^ std::uint64_t{text->size()} << 48;
    const auto* real = std::get_if<double>(&value);
    return real ? std::bit_cast<std::uint64_t>(*real)
                : static_cast<std::uint64_t>(std::get<std::int64_t>(value));
}

/// For each row, the place of its value among the column's different values. NULL comes first.
std::vector<std::uint32_t> placesOfValues(const SqlField& field, std::size_t count, const Progress& progress)
{
    std::vector<SqlValue> values(1);
    tsl::robin_map<std::uint64_t, std::uint32_t, MixedHash> known;
    std::vector<std::uint32_t> places(count);
    for (Row row = 0; row < count; ++row) {
        progress.stopIfCancelled();
        const SqlValue value = field.value(row);
        if (isSqlNull(value))
            continue;
        const auto [entry, isNew] = known.try_emplace(identityOf(value), values.size());
        if (isNew)
            values.push_back(value);
        places[row] = entry->second;
    }
    std::vector<std::uint32_t> sorted(values.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::sort(sorted, [&](std::uint32_t a, std::uint32_t b) { return values[a] < values[b]; });
    std::vector<std::uint32_t> placeOfValue(values.size());
    for (std::size_t at = 1; at < sorted.size(); ++at)
        placeOfValue[sorted[at]] =
            placeOfValue[sorted[at - 1]] + (values[sorted[at]] == values[sorted[at - 1]] ? 0 : 1);
    for (std::uint32_t& place : places)
        place = placeOfValue[place];
    return places;
}

} // namespace

std::vector<Row> orderOfRows(const SqlRows& rows, std::span<const std::uint8_t> columns,
                             const Progress& progress)
{
    std::vector<Row> order = allRows(rows.count);
    // The sort is stable, so the last column goes first.
    for (auto column = columns.rbegin(); column != columns.rend() && rows.count > 0; ++column) {
        const std::vector<std::uint32_t> places = placesOfValues(rows.fields[*column], rows.count, progress);
        sortByCounting(order, std::ranges::max(places) + std::size_t{1}, [&](Row row) { return places[row]; });
    }
    return order;
}

} // namespace npuscope
