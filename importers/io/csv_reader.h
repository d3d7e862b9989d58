#pragma once

#include "base/strings.h"
#include "io/byte_source.h"
#include "store/capture_builder.h"

#include <functional>
#include <initializer_list>

namespace npuscope {

/// A table's column, if it has it.
using CsvColumn = std::optional<std::size_t>;

class CsvHeader {
public:
    CsvHeader() = default;
    explicit CsvHeader(std::span<const std::string_view> cells);

    /// The first of `aliases` that is there, ignoring case and spaces.
    CsvColumn find(std::initializer_list<std::string_view> aliases) const;
    const std::vector<std::string>& names() const { return m_names; }

private:
    std::vector<std::string> m_names;
};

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
        return !column || equalsNoCase(m_cells[*column], "N/A") ? std::string_view() : m_cells[*column];
    }
    /// As `text`, without thousands separators. A comma that remains is the decimal mark. Empty if a
    /// comma could be either, as in "1,234" among cells separated by commas.
    std::string_view number(CsvColumn column);
    /// Counts the current row as skipped.
    void report(ProblemKind kind);

private:
    bool readRow();
    std::string_view withoutGrouping(std::string_view cell);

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
    bool m_cutInQuotes = false;
    bool m_handedAll = false;
    /// These two are of a part.
    bool m_endsFile = true;
    bool m_brokeOff = false;
    std::uint64_t m_line = 0;
    std::uint64_t m_nextLine = 1;
};

} // namespace npuscope
