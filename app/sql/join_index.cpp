#include "sql/join_index.h"

#include "base/number_map.h"
#include "base/strings.h"

#include <bit>
#include <charconv>
#include <cmath>

namespace npuscope {

namespace {

/// SQLite may take the text "3" for equal to the number 3, so such text counts as its number.
std::optional<double> numberInValue(const SqlValue& value)
{
    if (const auto* whole = std::get_if<std::int64_t>(&value))
        return static_cast<double>(*whole);
    if (const auto* real = std::get_if<double>(&value))
        return *real;
    std::string_view text = trimmed(std::get<std::string_view>(value));
    if (text.starts_with('+'))
        text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number))
        return std::nullopt;
    return number;
}

/// None of `values` is NULL.
std::uint64_t hashOfValues(std::span<const SqlValue> values)
{
    std::uint64_t hash = 0;
    for (const SqlValue& value : values) {
        // Adding zero turns -0.0 into 0.0.
        if (const std::optional<double> number = numberInValue(value))
            hash += std::bit_cast<std::uint64_t>(*number + 0.0);
        else
            hash += std::hash<std::string_view>()(std::get<std::string_view>(value));
        hash = MixedHash()(hash);
    }
    return hash;
}

} // namespace

JoinIndex::JoinIndex(JoinKeys keys) : m_keys(std::move(keys))
{
    for (std::uint64_t left = m_keys.usedColumns; left != 0; left &= left - 1)
        m_usedColumns.push_back(std::countr_zero(left));
}

SqlValue JoinIndex::copyOf(const SqlValue& value)
{
    constexpr std::size_t aroundText = 64;
    const auto* text = std::get_if<std::string_view>(&value);
    if (!text)
        return value;
    auto kept = m_texts.find(*text);
    if (kept == m_texts.end()) {
        kept = m_texts.emplace(*text).first;
        m_textBytes += text->size() + aroundText;
    }
    return std::string_view(*kept);
}

void JoinIndex::add(const SqlRows& rows, std::int64_t firstId, const Progress& progress)
{
    std::vector<SqlValue> keys;
    for (Row row = 0; row < rows.count; ++row) {
        progress.stopIfCancelled();
        keys.clear();
        for (const int column : m_keys.equal)
            keys.push_back(rows.fields[column].value(row));
        SqlValue bounded = 0.0;
        if (m_keys.bounded)
            bounded = rows.fields[*m_keys.bounded].value(row);
        // NULL matches nothing.
        if (std::ranges::any_of(keys, isSqlNull) || isSqlNull(bounded))
            continue;
        m_entries.push_back(
            {hashOfValues(keys), numberInValue(bounded).value_or(0), firstId + row, m_cells.size()});
        for (const int column : m_usedColumns)
            m_cells.push_back(copyOf(rows.fields[column].value(row)));
    }
}

void JoinIndex::sort()
{
    std::ranges::sort(m_entries, {},
                      [](const Entry& entry) { return std::tuple(entry.hash, entry.bounded, entry.rowId); });
}

JoinIndex::Range JoinIndex::find(std::span<const SqlValue> values) const
{
    const std::span keys = values.first(m_keys.equal.size());
    if (std::ranges::any_of(keys, isSqlNull))
        return {};
    double lowest = -std::numeric_limits<double>::infinity();
    double highest = std::numeric_limits<double>::infinity();
    if (m_keys.bounded) {
        const SqlValue& from = values[keys.size()];
        const SqlValue& to = values[keys.size() + 1];
        if (std::holds_alternative<std::monostate>(from) || std::holds_alternative<std::monostate>(to))
            return {};
        // Rounding to a double keeps the order, so no row that matches falls outside.
        lowest = numberInValue(from).value_or(lowest);
        highest = numberInValue(to).value_or(highest);
    }
    const std::uint64_t hash = hashOfValues(keys);
    const auto keyOfEntry = [](const Entry& entry) { return std::pair(entry.hash, entry.bounded); };
    const auto first = std::ranges::lower_bound(m_entries, std::pair(hash, lowest), {}, keyOfEntry);
    const auto last =
        std::ranges::upper_bound(first, m_entries.end(), std::pair(hash, highest), {}, keyOfEntry);
    return {first - m_entries.begin(), last - m_entries.begin()};
}

SqlValue JoinIndex::cell(std::size_t position, int column) const
{
    const auto usedBefore = std::ranges::lower_bound(m_usedColumns, column) - m_usedColumns.begin();
    return m_cells[m_entries[position].firstCell + usedBefore];
}

std::size_t JoinIndex::bytes() const
{
    return m_entries.size() * sizeof(Entry) + m_cells.size() * sizeof(SqlValue) + m_textBytes;
}

} // namespace npuscope
