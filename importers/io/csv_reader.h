#pragma once

#include "base/strings.h"
#include "io/byte_source.h"
#include "io/csv_row.h"
#include "io/numbers.h"
#include "store/capture_builder.h"

#include <functional>
#include <initializer_list>

namespace npuscope {

/// Streams a table as exporters write it and as spreadsheets save it again.
class CsvReader {
public:
    using HeaderTest = std::function<bool(const CsvHeader&)>;

    /// The header is the first of the first 20 lines that passes `test` when split at `,`, `;`, tab or `|`.
    /// Throws `InputError` if there is none. Skipped rows are reported to `builder`.
    CsvReader(const Path& path, const HeaderTest& test, CaptureBuilder& builder, Progress& progress);

    /// A reader for the rows that `whole` hands over, on another thread. Skipped rows go to `problems`.
    CsvReader(const CsvReader& whole, std::vector<Problem>& problems);
    /// Gives `part` the next few hundred rows in place of reading them; false at the end.
    bool handOver(CsvReader& part);

    /// Whether a text that starts with `head` has such a header.
    static bool hasHeader(std::string_view head, const HeaderTest& test);

    const std::string& file() const { return m_file; }
    const CsvHeader& header() const { return m_header; }
    /// Moves to the next whole row. Empty rows, code fences and repeats of the header are passed over. A row
    /// with too few cells is reported and skipped, since its cells may have shifted.
    bool next();

    /// Trimmed; empty for a missing column and for `N/A`. Valid until `next`.
    std::string_view text(CsvColumn column) const
    {
        const std::string_view cell = column ? m_cells[*column] : std::string_view();
        return cell.size() == 3 && cell[1] == '/' && equalsNoCase(cell, "N/A") ? std::string_view() : cell;
    }
    /// As `text`, put through `withoutGrouping`.
    std::string_view number(CsvColumn column);
    /// What `number` spells, if it is finite.
    std::optional<double> real(CsvColumn column)
    {
        const double plain = parseShortRealOrNan(text(column));
        return std::isnan(plain) ? parseReal(number(column)) : std::optional(plain);
    }
    /// As `text`, put through `wholeWithoutGrouping`.
    std::string wholeNumber(CsvColumn column) const { return wholeWithoutGrouping(text(column), m_separator); }
    /// Counts the current row as skipped.
    void report(ProblemKind kind);

private:
    bool readRow();

    std::string m_file;
    std::function<void(Problem)> m_report;
    SourcePtr m_source;
    CsvHeader m_header;
    char m_separator = ',';
    std::string m_buffer;
    std::size_t m_position = 0;
    bool m_more = true;
    std::vector<std::string_view> m_cells;
    std::string m_unescaped;
    std::string m_number;
    bool m_isBroken = false;
    bool m_handedAll = false;
    /// These three are of a part.
    bool m_endsFile = true;
    bool m_brokeOff = false;
    std::optional<Problem> m_zeroed;
    std::uint64_t m_line = 0;
    std::uint64_t m_nextLine = 1;
};

} // namespace npuscope
