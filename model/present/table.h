#pragma once

#include "present/catalogue.h"
#include "store/unit.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace npuscope {

/// A cell that is put into words when it is shown. Its message lies elsewhere, so that cells stay small.
struct Phrase {
    std::shared_ptr<const Message> message;

    bool operator==(const Phrase& other) const { return *message == *other.message; }
    /// This order is not that of the words. A view sorts a table that is `translated`.
    auto operator<=>(const Phrase& other) const { return message->id <=> other.message->id; }
};

/// `monostate` is unknown. A string is the same in every language, such as a name from a capture.
using Cell = std::variant<std::monostate, std::int64_t, double, bool, Unit, std::string, Phrase>;

/// What a column's values mean, which decides how each view and export spells them.
enum class Quantity : std::uint8_t {
    Text,
    Unit,
    /// The cells hold the keys of kinds of step.
    StepKind,
    Flag,
    Number,
    Count,
    Time,
    TimeChange,
    Share,
    /// A share that a view gives no bar.
    PlainShare,
    Bytes,
    BytesChange,
    Bandwidth,
    Flops,
    /// FLOP a second.
    FlopRate,
    /// Bytes a second.
    ByteRate,
    /// The cells hold the keys of pipelines, which a GPU has other words for.
    Bound,
    GpuBound,
    /// A ratio is shown as "6.6×".
    Ratio,
    /// A number that is shown with every digit.
    Exact
};

struct TableColumn {
    /// The key in JSON.
    std::string key;
    Message title;
    Quantity quantity = Quantity::Text;
    /// Takes the place of `title` in CSV and xlsx, whose titles programs rely on and so never change.
    Message fileTitle{};
    /// Whether a key `a.b` stands for `b` inside `a`.
    bool keyNests = true;
    /// Whether a change of time is coloured as a gain or a loss.
    bool judgesChange = true;
};

/// A result as the window, the terminal and every export show it.
struct Table {
    std::vector<TableColumn> columns;
    std::vector<std::vector<Cell>> rows;

    /// Throws `std::out_of_range` for an unknown key.
    std::size_t columnIndex(std::string_view key) const;
    /// Keeps the columns with these keys, in this order. A key that the table lacks is passed over.
    Table select(const std::vector<std::string_view>& keys) const;
    Table firstRows(std::size_t most) const;
};

/// The indexes of the `most` largest values, in rising order. Of equal values the earlier ones are taken.
std::vector<std::size_t> placesOfLargest(const std::vector<std::int64_t>& values, std::size_t most);

/// Without the columns, after the first two, that are unknown, empty or zero throughout.
Table withoutBlankColumns(const Table& table);
/// Leaves out the columns that are unknown in every row. A column of zeros is a measurement, and stays.
Table withoutUnknownColumns(const Table& table);

/// The catalogue's entry `column.<key>`.
Message columnTitle(const std::string& key);

/// A message that needs no words gives a plain string, which may be empty.
Cell cellOf(Message message);

/// An empty optional gives an unknown cell.
template <class T>
Cell cellOf(T value)
{
    if constexpr (requires { value.has_value(); })
        return value ? cellOf(*value) : Cell();
    else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>)
        return static_cast<std::int64_t>(value);
    else if constexpr (std::is_same_v<T, std::string_view>)
        return std::string(value);
    else
        return value;
}

Cell textOrUnknown(std::string_view text);
Cell textOrUnknown(const Message& message);
/// A rate, as a whole number.
Cell rateCell(std::optional<double> rate);

/// A column together with how to get its value from an item.
template <class Item>
struct ColumnOf {
    /// `get` is a member or a function of the item, of any type that `cellOf` takes. A title given here
    /// overrides the catalogue's.
    template <class Get>
    ColumnOf(std::string name, Quantity kind, Get get, Message ownTitle = {})
        : key(std::move(name)), quantity(kind),
          value([getter = std::move(get)](const Item& item) { return cellOf(std::invoke(getter, item)); }),
          title(ownTitle.empty() ? columnTitle(key) : std::move(ownTitle))
    {
    }

    std::string key;
    Quantity quantity;
    std::function<Cell(const Item&)> value;
    Message title;
    Message fileTitle;
};

template <class Item, class Items>
Table tabulate(const Items& items, const std::vector<ColumnOf<Item>>& columns)
{
    Table table;
    for (const auto& column : columns)
        table.columns.push_back({column.key, column.title, column.quantity, column.fileTitle});
    for (const Item& item : items) {
        auto& row = table.rows.emplace_back();
        row.reserve(columns.size());
        for (const auto& column : columns)
            row.push_back(column.value(item));
    }
    return table;
}

/// The table with a string in place of each phrase.
Table translated(Table table, Translator translate);

/// A cell that holds a number or is unknown, rounded for reading.
std::string numberText(const Cell& cell, Quantity quantity);
/// Any cell, rounded for reading and safe to print.
std::string displayText(const Cell& cell, Quantity quantity, Translator translate);
/// Keeps every digit, in the unit that `exportTitle` names. An unknown cell gives empty text.
std::string exportText(const Cell& cell, Translator translate);
/// Gives `exportText`, with an apostrophe before text that a spreadsheet would take for a formula.
std::string spreadsheetText(const Cell& cell, Translator translate);
/// "Total time (ns)"
std::string exportTitle(const TableColumn& column, Translator translate);
bool alignsRight(Quantity quantity);

/// Prepares a sheet that people read. Times are in milliseconds, other amounts in large units, and words take
/// the place of keys.
Table inReadableUnits(Table table, Translator translate);

} // namespace npuscope
