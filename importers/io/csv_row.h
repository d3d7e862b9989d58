#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace npuscope {

// One row of a table, as exporters write it and as spreadsheets save it again.

inline constexpr std::array csvSeparators{',', ';', '\t', '|'};

/// A table's column, if it has it.
using CsvColumn = std::optional<std::size_t>;

class CsvHeader {
public:
    CsvHeader() = default;
    explicit CsvHeader(std::span<const std::string_view> cells);

    /// Returns the column of the first of `aliases` that is there, ignoring case and spaces.
    CsvColumn find(std::initializer_list<std::string_view> aliases) const;
    bool hasAll(std::initializer_list<std::string_view> titles) const;
    const std::vector<std::string>& names() const { return m_names; }

private:
    std::vector<std::string> m_names;
    /// The names in the form in which `find` compares them.
    std::vector<std::string> m_bareNames;
};

struct SplitRow {
    /// The length is in bytes, and includes the line end.
    std::size_t length = 0;
    std::size_t innerLines = 0;
    bool ended = false;
    bool openQuote = false;
};

/// Splits the row at the start of `text`. Cells with doubled quotes are rebuilt in `unescaped`.
SplitRow splitRow(std::string_view text, char separator, std::vector<std::string_view>& cells,
                  std::string& unescaped);

/// Returns `cell` without thousands separators; a comma that remains is the decimal mark. The result is empty
/// if a comma could be either, as in "1,234" among cells separated by commas.
std::string withoutGrouping(std::string_view cell, char separator);

/// Like `withoutGrouping`, for a column that the producer writes whole numbers in, where "1,234" and "1.234"
/// can only be thousands.
std::string wholeWithoutGrouping(std::string_view cell, char separator);

} // namespace npuscope
