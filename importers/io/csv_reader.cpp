#include "io/csv_reader.h"

#include "base/strings.h"
#include "io/repeated_file.h"
#include "io/text_source.h"

#include <utility>

namespace npuscope {
namespace {

constexpr std::size_t csvBlockBytes = std::size_t{256} << 10;
constexpr std::size_t longestCsvRow = std::size_t{16} << 20;
constexpr int headerSearchLines = 20;

/// Counts like `std::ranges::count`, with a loop that the compiler vectorizes.
std::size_t countOf(std::string_view text, char wanted)
{
    constexpr std::size_t width = 64;
    std::size_t count = 0;
    while (text.size() >= width) {
        std::array<std::uint8_t, width> counts{};
        for (int turn = 0; turn < 255 && text.size() >= width; ++turn, text.remove_prefix(width)) {
            for (std::size_t at = 0; at < width; ++at)
                counts[at] += text[at] == wanted ? 1 : 0;
        }
        count = std::accumulate(counts.begin(), counts.end(), count);
    }
    return count + std::ranges::count(text, wanted);
}

/// Returns the position after the last line end outside quotes or, where a quote was never closed, after the
/// last of all. It is zero if there is no line end.
std::size_t lastRowEnd(std::string_view text, char lineEnd)
{
    const std::size_t last = text.rfind(lineEnd) + 1;
    std::size_t quotes = countOf(text.substr(0, last), '"');
    for (std::size_t end = last, lines = 0; end > 1 && lines < 100; ++lines) {
        if (quotes % 2 == 0)
            return end;
        const std::size_t before = text.rfind(lineEnd, end - 2) + 1;
        quotes -= countOf(text.substr(before, end - before), '"');
        end = before;
    }
    return last;
}

/// Whether `cell` is what people and spreadsheets call a row that they add below a table.
bool namesSum(std::string_view cell)
{
    constexpr std::string_view words[] = {"total",   "totals", "grand total", "subtotal", "sum",   "all",
                                          "average", "avg",    "mean",        "合计",     "总计",  "总和",
                                          "小计",    "求和",   "汇总",        "平均",     "平均值"};
    constexpr std::size_t longest = 12;
    if (cell.size() > longest)
        return false;
    const std::string word = decodeText(cell.ends_with(':') ? cell.substr(0, cell.size() - 1) : cell);
    return std::ranges::any_of(words, [&](std::string_view each) { return equalsNoCase(word, each); });
}

struct FoundHeader {
    CsvHeader header;
    char separator;
    std::size_t end;
    int line;
};

std::optional<FoundHeader> findHeader(std::string_view head, const CsvReader::HeaderTest& test)
{
    std::vector<std::string_view> cells;
    std::string unescaped;
    std::size_t start = 0;
    for (int line = 1; line <= headerSearchLines && start < head.size(); ++line) {
        const std::size_t end = std::min(head.find_first_of("\r\n", start), head.size());
        const std::size_t next = std::min(head.size(), end + (head.substr(end).starts_with("\r\n") ? 2 : 1));
        for (const char separator : csvSeparators) {
            splitRow(head.substr(start, end - start), separator, cells, unescaped);
            if (CsvHeader header(cells); test(header))
                return FoundHeader{std::move(header), separator, next, line};
        }
        start = next;
    }
    return std::nullopt;
}

} // namespace

bool CsvReader::hasHeader(std::string_view head, const HeaderTest& test)
{
    return findHeader(head, test).has_value();
}

CsvReader::CsvReader(const Path& path, const HeaderTest& test, CaptureBuilder& builder)
    : m_file(path.string()), m_report([&builder](Problem problem) { builder.report(std::move(problem)); }),
      m_source(openText(path, &builder.progress(), bytesOfOneCopy(path, builder)))
{
    m_more = m_source->append(m_buffer, csvBlockBytes);
    std::optional<FoundHeader> found = findHeader(m_buffer, test);
    if (!found)
        throw InputError(m_buffer.empty() ? "error.empty" : "error.no-header", path);
    m_header = std::move(found->header);
    m_separator = found->separator;
    m_position = found->end;
    m_nextLine = found->line + 1;
    if (!m_more && m_position == m_buffer.size() && !isSpace(m_buffer.back()))
        m_report({ProblemKind::Unended, m_file, Position::line(found->line)});
}

CsvReader::CsvReader(const CsvReader& whole, std::vector<Problem>& problems)
    : m_file(whole.m_file),
      m_report([&problems](Problem problem) { mergeProblem(problems, std::move(problem)); }),
      m_header(whole.m_header), m_separator(whole.m_separator), m_more(false)
{
}

bool CsvReader::handOver(CsvReader& part)
{
    if (m_handedAll)
        return false;
    std::string& text = part.m_buffer;
    part.m_bufferOffset = m_bufferOffset + m_position;
    text.assign(m_buffer, std::exchange(m_position, 0));
    std::size_t end = 0;
    while (m_more && end == 0) {
        if (text.size() >= longestCsvRow)
            throw InputError("error.row-too-long", m_file, m_nextLine, asBytes(longestCsvRow));
        m_more = m_source->append(text, std::max(csvBlockBytes, text.size()));
        end = lastRowEnd(std::string_view(text).substr(0, text.size() - 1), contains(text, "\n") ? '\n' : '\r');
    }
    m_handedAll = !m_more;
    if (m_handedAll)
        end = text.size();
    m_buffer.assign(text, end);
    m_bufferOffset = part.m_bufferOffset + end;
    text.resize(end);
    part.m_position = 0;
    part.m_line = m_nextLine - 1;
    part.m_nextLine = m_nextLine;
    part.m_endsFile = m_handedAll;
    part.m_brokeOff = m_handedAll && m_source->brokeOff();
    part.m_zeroed.reset();
    if (m_handedAll)
        part.m_zeroed = m_source->zeroedBlocks();
    m_nextLine += countOf(text, contains(text, "\n") ? '\n' : '\r');
    return true;
}

bool CsvReader::readRow()
{
    for (;;) {
        const std::string_view rest = std::string_view(m_buffer).substr(m_position);
        SplitRow row = m_cells.split(rest, m_separator);
        if (!row.ended && m_more && rest.size() < longestCsvRow) {
            m_bufferOffset += m_position;
            m_buffer.erase(0, std::exchange(m_position, 0));
            m_more = m_source->append(m_buffer, std::max(csvBlockBytes, m_buffer.size()));
            continue;
        }
        if ((row.length > longestCsvRow || (!row.ended && m_more)) && !row.openQuote)
            throw InputError("error.row-too-long", m_file, m_nextLine, asBytes(longestCsvRow));
        // A quote that was never closed must cost its own line only, not the rows after it.
        if (row.innerLines > 0 && (row.openQuote || m_cells.size() != m_header.names().size())) {
            row = m_cells.split(rest.substr(0, rest.find('\n') + 1), m_separator);
            row.innerLines = 0;
        }
        if (rest.empty())
            return false;
        // Zeros in the midst of a row would join the start of one row to the end of another.
        m_isBroken = row.openQuote || m_cells.holdsZeros();
        m_rowText = rest.substr(0, row.length);
        m_isEnded = row.ended || m_rowText.ends_with('\r');
        m_position += row.length;
        m_line = std::exchange(m_nextLine, m_nextLine + row.innerLines + 1);
        return true;
    }
}

bool CsvReader::isBlank() const
{
    for (std::size_t column = 0; column < m_cells.size(); ++column) {
        if (!m_cells[column].empty())
            return false;
    }
    return true;
}

bool CsvReader::repeatsHeader() const
{
    for (std::size_t column = 0; const std::string& name : m_header.names()) {
        if (m_cells[column++] != name)
            return false;
    }
    return true;
}

bool CsvReader::isSumRow() const
{
    bool isLabelled = false;
    bool hasGaps = m_cells.size() < m_header.names().size();
    for (std::size_t column = 0; column < std::min(m_cells.size(), m_header.names().size()); ++column) {
        const std::string_view cell = m_cells[column];
        if (cell.empty())
            hasGaps = hasGaps || !m_header.names()[column].empty();
        else if (!isLabelled && !namesSum(cell))
            return false;
        else
            isLabelled = true;
    }
    return isLabelled && hasGaps;
}

bool CsvReader::brokeOff() const
{
    return m_source ? m_source->brokeOff() : m_brokeOff;
}

bool CsvReader::next()
{
    std::optional<std::uint64_t> shortLine;
    while (readRow()) {
        if (isBlank() || m_cells[0] == "```")
            continue;
        if (shortLine)
            m_report({ProblemKind::ShortRow, m_file, Position::line(*shortLine)});
        shortLine.reset();
        if (m_isBroken || m_cells.size() < m_header.names().size()) {
            if (m_isEnded && isSumRow())
                report(ProblemKind::SumRow);
            else
                shortLine = m_line;
        } else if (!repeatsHeader()) {
            if (!m_isEnded && m_endsFile && !brokeOff())
                report(ProblemKind::Unended);
            return true;
        }
    }
    if (const std::optional<Problem> zeroed = m_source ? m_source->zeroedBlocks() : m_zeroed)
        m_report(*zeroed);
    if (shortLine || brokeOff())
        m_report({m_endsFile ? ProblemKind::Truncated : ProblemKind::ShortRow, m_file,
                  Position::line(shortLine.value_or(m_line))});
    return false;
}

std::string_view CsvReader::number(CsvColumn column)
{
    const std::string_view cell = text(column);
    int oddness = 0;
    for (const char c : cell) {
        if (!isDigit(c))
            oddness += c == '.' ? 1 : 2;
    }
    if (oddness < 2)
        return cell;
    m_number = withoutGrouping(cell, m_separator);
    return m_number;
}

void CsvReader::report(ProblemKind kind)
{
    m_report({kind, m_file, Position::line(m_line)});
}

} // namespace npuscope
