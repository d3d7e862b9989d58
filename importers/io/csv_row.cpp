#include "io/csv_row.h"
#include "base/strings.h"
#include "io/text_source.h"

namespace npuscope {

namespace {

/// The position of the quote that closes a cell whose text starts at `from`; `npos` if there is none.
std::size_t closingQuote(std::string_view text, std::size_t from, std::size_t& doubled)
{
    std::size_t at = text.find('"', from);
    for (; at != std::string_view::npos && at + 1 < text.size() && text[at + 1] == '"';
         at = text.find('"', at + 2))
        ++doubled;
    return at;
}

std::string bareColumnName(std::string_view name)
{
    std::string text = lowered(name);
    std::erase(text, ' ');
    // A Chinese keyboard types wide brackets.
    for (const auto& [from, to] : {std::pair("\u00a0", ""), {"（", "("}, {"）", ")"}}) {
        if (contains(text, from))
            text = replaced(text, from, to);
    }
    return text;
}

/// Whether `digits` are grouped in threes by `mark`, as in "1,234,567".
bool groupedBy(std::string_view digits, char mark)
{
    const std::vector<std::string_view> groups = split(digits, mark);
    return groups.size() > 1 && groups.front().size() <= 3 &&
           std::all_of(groups.begin() + 1, groups.end(),
                       [](std::string_view group) { return group.size() == 3; });
}

} // namespace

CsvHeader::CsvHeader(std::span<const std::string_view> cells)
{
    for (const std::string_view cell : cells)
        m_names.push_back(decodeText(cell));
    // Spreadsheets pad every row to the widest one.
    while (!m_names.empty() && m_names.back().empty())
        m_names.pop_back();
    std::ranges::transform(m_names, std::back_inserter(m_bareNames), bareColumnName);
}

CsvColumn CsvHeader::find(std::initializer_list<std::string_view> aliases) const
{
    for (const std::string_view alias : aliases) {
        if (const auto found = std::ranges::find(m_bareNames, bareColumnName(alias));
            found != m_bareNames.end())
            return found - m_bareNames.begin();
    }
    return std::nullopt;
}

bool CsvHeader::hasAll(std::initializer_list<std::string_view> titles) const
{
    return std::ranges::all_of(titles, [this](std::string_view title) { return find({title}).has_value(); });
}

SplitRow splitRow(std::string_view text, char separator, std::vector<std::string_view>& cells,
                  std::string& unescaped)
{
    cells.clear();
    unescaped.clear();
    unescaped.reserve(text.size()); // Cells point into it, so it must not move.
    SplitRow row;
    for (std::size_t at = 0;; ++at) {
        while (at < text.size() && text[at] == ' ')
            ++at;
        std::string_view quoted;
        std::size_t doubled = 0;
        if (at < text.size() && text[at] == '"') {
            const std::size_t close = closingQuote(text, at + 1, doubled);
            row.openQuote = close == std::string_view::npos;
            quoted = text.substr(at + 1, close - at - 1);
            at = row.openQuote ? text.size() : close + 1;
            if (contains(quoted, "\n"))
                row.innerLines += std::ranges::count(quoted, '\n');
        }
        const std::size_t plainFrom = at;
        while (at < text.size() && text[at] != separator && text[at] != '\n' && text[at] != '\r')
            ++at;
        std::string_view cell(text.data() + plainFrom, at - plainFrom);
        if (cell.empty() && doubled == 0) {
            cell = quoted;
        } else if (!quoted.empty()) {
            const std::size_t from = unescaped.size();
            cell = std::string_view(unescaped.append(replaced(quoted, "\"\"", "\"")).append(cell)).substr(from);
        }
        cell = trimmed(cell);
        cells.emplace_back(cell.data(), cell.size());
        if (at == text.size() || text[at] != separator) {
            row.length = std::min(text.size(), at + (text.substr(at).starts_with("\r\n") ? 2 : 1));
            // A return at the very end may have its line feed in the next block.
            row.ended = at < text.size() && text.substr(at) != "\r";
            return row;
        }
    }
}

std::string withoutGrouping(std::string_view cell, char separator)
{
    std::string number(cell);
    for (const std::string_view mark : {" ", "'", "\u00a0", "\u202f"})
        number = replaced(number, mark, "");
    const std::size_t last = number.find_last_of(".,");
    if (last == std::string::npos)
        return number;
    const char mark = number[last];
    const char other = mark == ',' ? '.' : ',';
    if (groupedBy(std::string_view(number).substr(0, last), other))
        std::erase(number, other);
    else if (number.find(mark) != last && groupedBy(number, mark))
        std::erase(number, mark);
    else if (mark == ',' && separator == ',' && groupedBy(number, mark) && number.front() != '0')
        number.clear();
    return number;
}

std::string wholeWithoutGrouping(std::string_view cell, char separator)
{
    for (const char mark : {',', '.'}) {
        if (groupedBy(cell, mark) && cell.front() != '0')
            return replaced(cell, std::string(1, mark), "");
    }
    return withoutGrouping(cell, separator);
}

} // namespace npuscope
