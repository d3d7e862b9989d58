#pragma once

#include "base/strings.h"
#include "io/byte_source.h"
#include "io/numbers.h"
#include "io/row_cells.h"
#include "store/capture_builder.h"

#include <functional>
#include <initializer_list>

namespace npuscope {

/// Returns `cell`, or an empty text for `N/A`.
[[gnu::always_inline]] inline std::string_view unlessAbsent(std::string_view cell)
{
    return cell.size() == 3 && cell[1] == '/' && equalsNoCase(cell, "N/A") ? std::string_view() : cell;
}

/// Streams a table as exporters write it and as spreadsheets save it again.
class CsvReader {
public:
    using HeaderTest = std::function<bool(const CsvHeader&)>;

    /// The header is the first of the first 20 lines that passes `test` when split at `,`, `;`, tab or `|`.
    /// Throws `InputError` if there is none. Skipped rows are reported to `builder`.
    CsvReader(const Path& path, const HeaderTest& test, CaptureBuilder& builder);

    /// A reader for the rows that `whole` hands over, on another thread. Skipped rows go to `problems`.
    CsvReader(const CsvReader& whole, std::vector<Problem>& problems);
    /// Gives `part` the next few hundred rows in place of reading them; false at the end.
    bool handOver(CsvReader& part);

    /// Whether a text that starts with `head` has a header that passes `test`.
    static bool hasHeader(std::string_view head, const HeaderTest& test);

    const std::string& file() const { return m_file; }
    const CsvHeader& header() const { return m_header; }
    char separator() const { return m_separator; }
    /// The text that a reader of a part was handed, and where that starts in the whole text.
    std::string_view handedText() const { return m_buffer; }
    std::uint64_t handedOffset() const { return m_bufferOffset; }
    /// Moves to the next whole row. Empty rows, code fences and repeats of the header are passed over. A row
    /// with too few cells is reported and skipped, since its cells may have shifted.
    bool next();
    /// Whether the current row starts with a word such as "Total" and leaves cells empty. An op can have such
    /// a name too, so the caller also checks that the row lacks what every op has.
    bool isSumRow() const;

    /// The current row as it is written, with its line end.
    std::string_view rowText() const { return m_rowText; }
    const RowCells& cells() const { return m_cells; }

    /// Returns the trimmed cell, which is empty for a missing column and for `N/A`. It is valid until `next`.
    [[gnu::always_inline]] std::string_view text(CsvColumn column) const
    {
        return column ? unlessAbsent(m_cells[*column]) : std::string_view();
    }
    /// Returns the cell's `text`, put through `withoutGrouping`.
    std::string_view number(CsvColumn column);
    /// Returns the value that the cell's `number` spells, if it is finite.
    [[gnu::always_inline]] std::optional<double> real(CsvColumn column)
    {
        const std::string_view cell = text(column);
        if (cell.empty())
            return std::nullopt;
        const double plain = parseShortRealOrNan(cell);
        return std::isnan(plain) ? parseReal(number(column)) : std::optional(plain);
    }
    /// Returns `parseScaled` of the cell's `number`.
    [[gnu::always_inline]] std::optional<std::int64_t> scaled(CsvColumn column, int decimals)
    {
        const std::string_view cell = text(column);
        if (cell.empty())
            return std::nullopt;
        const std::int64_t plain = parsePlainScaled(cell, decimals);
        return plain >= 0 ? std::optional(plain) : parseScaled(number(column), decimals);
    }
    /// Returns the cell's `text`, put through `wholeWithoutGrouping`.
    std::string wholeNumber(CsvColumn column) const { return wholeWithoutGrouping(text(column), m_separator); }
    /// Counts the current row as skipped.
    void report(ProblemKind kind);

private:
    bool readRow();
    bool isBlank() const;
    bool repeatsHeader() const;
    bool brokeOff() const;

    std::string m_file;
    std::function<void(Problem)> m_report;
    SourcePtr m_source;
    CsvHeader m_header;
    char m_separator = ',';
    std::string m_buffer;
    std::uint64_t m_bufferOffset = 0;
    std::size_t m_position = 0;
    bool m_more = true;
    RowCells m_cells;
    std::string_view m_rowText;
    std::string m_number;
    bool m_isBroken = false;
    bool m_isEnded = true;
    bool m_handedAll = false;
    /// Only a reader of a part uses the next three members.
    bool m_endsFile = true;
    bool m_brokeOff = false;
    std::optional<Problem> m_zeroed;
    std::uint64_t m_line = 0;
    std::uint64_t m_nextLine = 1;
};

} // namespace npuscope
