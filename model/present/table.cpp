#include "present/table.h"

#include "base/unicode.h"
#include "ops/activity.h"
#include "present/quantities.h"
#include "present/wording.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <stdexcept>

namespace npuscope {

namespace {

std::string textOfKey(const std::string& text, Quantity quantity, Translator translate)
{
    switch (quantity) {
    case Quantity::StepKind: return translate(nameOfKind(stepKindFromKey(text)));
    case Quantity::Bound: return translate("pipe." + text);
    case Quantity::GpuBound: return translate("pipe.gpu-" + text);
    default: return printable(text);
    }
}

std::string textOfReal(double real, Quantity quantity)
{
    // Such a number is a mean count.
    if (quantity == Quantity::Number && real >= 1000 && real < 1e18)
        return formatCount(std::llround(real));
    if (quantity == Quantity::Bandwidth && real > 0 && real < 0.005)
        return "< 0.01 GB/s";
    switch (quantity) {
    case Quantity::Ratio: return fmt::format("{:.2f}×", real);
    case Quantity::Exact: return fmt::format("{}", real);
    case Quantity::PlainShare:
    case Quantity::Share: return formatShare(real);
    case Quantity::Bandwidth: return fmt::format("{:.2f} GB/s", real);
    default: return fmt::format("{:.4g}", real);
    }
}

} // namespace

std::size_t Table::columnIndex(std::string_view key) const
{
    const auto found = std::ranges::find(columns, key, &TableColumn::key);
    if (found == columns.end())
        throw std::out_of_range("no column " + std::string(key));
    return found - columns.begin();
}

Table Table::select(const std::vector<std::string_view>& keys) const
{
    Table table;
    table.rows.resize(rows.size());
    for (const std::string_view key : keys) {
        const auto found = std::ranges::find(columns, key, &TableColumn::key);
        if (found == columns.end())
            continue;
        table.columns.push_back(*found);
        for (std::size_t row = 0; row < rows.size(); ++row)
            table.rows[row].push_back(rows[row][found - columns.begin()]);
    }
    return table;
}

Table Table::firstRows(std::size_t most) const
{
    return {columns, {rows.begin(), rows.begin() + std::min(most, rows.size())}};
}

std::vector<std::size_t> placesOfLargest(const std::vector<std::int64_t>& values, std::size_t most)
{
    std::vector<std::size_t> places(values.size());
    std::iota(places.begin(), places.end(), std::size_t{0});
    std::ranges::stable_sort(places, std::greater(), [&](std::size_t place) { return values[place]; });
    places.resize(std::min(most, places.size()));
    std::ranges::sort(places);
    return places;
}

Table withoutBlankColumns(const Table& table)
{
    std::vector<std::string_view> keys;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const auto isBlank = [&](const std::vector<Cell>& row) {
            return row[column] == Cell() || row[column] == Cell(std::string()) ||
                   row[column] == Cell(std::int64_t{0});
        };
        if (column < 2 || !std::ranges::all_of(table.rows, isBlank))
            keys.emplace_back(table.columns[column].key);
    }
    return table.select(keys);
}

Table withoutUnknownColumns(const Table& table)
{
    std::vector<std::string_view> keys;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (std::ranges::any_of(table.rows,
                                [&](const std::vector<Cell>& row) { return row[column] != Cell(); }))
            keys.push_back(table.columns[column].key);
    }
    return table.select(keys);
}

Message columnTitle(const std::string& key)
{
    return Message("column." + key);
}

Cell cellOf(Message message)
{
    const bool joinsNothing = message.id == "#joined" && message.arguments.size() == 1;
    if (message.empty() || joinsNothing)
        return std::string();
    if (message.id == "#text" && !message.arguments.empty()) {
        if (auto* text = std::get_if<std::string>(&message.arguments.front().value))
            return std::move(*text);
    }
    return Phrase{std::make_shared<const Message>(std::move(message))};
}

Cell textOrUnknown(std::string_view text)
{
    return text.empty() ? Cell() : cellOf(text);
}

Cell textOrUnknown(const Message& message)
{
    return message.empty() ? Cell() : cellOf(message);
}

Cell rateCell(std::optional<double> rate)
{
    return rate ? Cell(static_cast<std::int64_t>(std::llround(std::min(*rate, 1e18)))) : Cell();
}

Table translated(Table table, Translator translate)
{
    for (std::vector<Cell>& row : table.rows) {
        for (Cell& cell : row) {
            if (const auto* phrase = std::get_if<Phrase>(&cell))
                cell = translate(*phrase->message);
        }
    }
    return table;
}

std::string displayText(const Cell& cell, Quantity quantity, Translator translate)
{
    if (const auto* text = std::get_if<std::string>(&cell))
        return textOfKey(*text, quantity, translate);
    if (const auto* phrase = std::get_if<Phrase>(&cell))
        return printable(translate(*phrase->message));
    if (const auto* unit = std::get_if<Unit>(&cell))
        return translate(titleOf(*unit));
    if (const auto* flag = std::get_if<bool>(&cell))
        return translate(*flag ? "flag.yes" : "flag.no");
    return numberText(cell, quantity);
}

std::string numberText(const Cell& cell, Quantity quantity)
{
    if (const auto* real = std::get_if<double>(&cell))
        return textOfReal(*real, quantity);
    const auto* number = std::get_if<std::int64_t>(&cell);
    if (!number)
        return "–";
    switch (quantity) {
    case Quantity::Time: return formatDuration(*number);
    case Quantity::TimeChange: return formatChange(*number);
    case Quantity::Bytes: return formatBytes(*number);
    case Quantity::BytesChange: return formatBytesChange(*number);
    case Quantity::Count: return formatCount(*number);
    case Quantity::Flops: return formatFlops(static_cast<double>(*number));
    case Quantity::FlopRate: return formatFlopRate(static_cast<double>(*number));
    case Quantity::ByteRate: return formatByteRate(static_cast<double>(*number));
    default: return std::to_string(*number);
    }
}

std::string exportText(const Cell& cell, Translator translate)
{
    if (const auto* text = std::get_if<std::string>(&cell))
        return printable(*text);
    if (const auto* phrase = std::get_if<Phrase>(&cell))
        return printable(translate(*phrase->message));
    if (const auto* unit = std::get_if<Unit>(&cell))
        return std::string(keyOf(*unit));
    if (const auto* flag = std::get_if<bool>(&cell))
        return *flag ? "true" : "false";
    if (const auto* real = std::get_if<double>(&cell))
        return fmt::format("{}", *real);
    if (const auto* number = std::get_if<std::int64_t>(&cell))
        return std::to_string(*number);
    return {};
}

std::string spreadsheetText(const Cell& cell, Translator translate)
{
    const std::string text = exportText(cell, translate);
    const std::size_t first = text.find_first_not_of(" \"");
    const bool isText = std::holds_alternative<std::string>(cell) || std::holds_alternative<Phrase>(cell);
    const bool isFormula = isText && first != std::string::npos && text.find_first_of("=+-@") == first;
    return isFormula ? "'" + text : text;
}

std::string exportTitle(const TableColumn& column, Translator translate)
{
    const Message& title = column.fileTitle.empty() ? column.title : column.fileTitle;
    switch (column.quantity) {
    case Quantity::Time:
    case Quantity::TimeChange: return translate("column.in-ns", title);
    case Quantity::PlainShare:
    case Quantity::Share: return translate("column.as-fraction", title);
    case Quantity::Bytes:
    case Quantity::BytesChange: return translate("column.in-bytes", title);
    case Quantity::Bandwidth: return translate("column.in-gbps", title);
    case Quantity::FlopRate: return translate("column.in-flops", title);
    case Quantity::ByteRate: return translate("column.in-bytes-a-second", title);
    default: return translate(title);
    }
}

bool alignsRight(Quantity quantity)
{
    return quantity != Quantity::Text && quantity != Quantity::Unit && quantity != Quantity::StepKind &&
           quantity != Quantity::Flag && quantity != Quantity::Bound && quantity != Quantity::GpuBound;
}

Table inReadableUnits(Table table, Translator translate)
{
    struct Scale {
        Quantity quantity;
        std::string_view unit;
        double divisor;
    };
    constexpr Scale scales[] = {{Quantity::Time, "ms", 1e6},       {Quantity::TimeChange, "ms", 1e6},
                                {Quantity::Bytes, "MiB", 1 << 20}, {Quantity::BytesChange, "MiB", 1 << 20},
                                {Quantity::Flops, "GFLOP", 1e9},   {Quantity::FlopRate, "TFLOPS", 1e12},
                                {Quantity::ByteRate, "GB/s", 1e9}};
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const Quantity quantity = table.columns[index].quantity;
        const auto* scale = std::ranges::find(scales, quantity, &Scale::quantity);
        if (TableColumn& column = table.columns[index]; scale != std::end(scales))
            column = {column.key, Message("text.with-aside", column.title, scale->unit), Quantity::Exact};
        for (std::vector<Cell>& row : table.rows) {
            // A query's column of text may hold numbers too, and they stay numbers.
            const auto* number = std::get_if<std::int64_t>(&row[index]);
            if (number && scale != std::end(scales))
                row[index] = static_cast<double>(*number) / scale->divisor;
            else if (row[index] != Cell() && !alignsRight(quantity) && !number &&
                     !std::holds_alternative<double>(row[index]))
                row[index] = displayText(row[index], quantity, translate);
        }
    }
    return table;
}

} // namespace npuscope
