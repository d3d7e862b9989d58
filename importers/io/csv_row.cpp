#include "io/csv_row.h"
#include "base/strings.h"
#include "io/text_source.h"

#include <bit>
#include <cstring>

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

/// The position of the first separator or line end from `at` on. Most cells are short, and looking at eight
/// bytes at once saves the processor a wrong guess at each one's length.
[[gnu::always_inline]] inline std::size_t plainCellEnd(std::string_view text, std::size_t at, char separator)
{
    constexpr std::uint64_t eachByte = 0x0101010101010101;
    for (std::uint64_t bytes = 0;
         std::endian::native == std::endian::little && at + sizeof bytes <= text.size(); at += sizeof bytes) {
        std::memcpy(&bytes, &text[at], sizeof bytes);
        // The lowest bit that this sets is in the first byte that is `wanted`.
        const auto marksOf = [&](char wanted) {
            const std::uint64_t differences = bytes ^ static_cast<unsigned char>(wanted) * eachByte;
            return (differences - eachByte) & ~differences & 0x80 * eachByte;
        };
        if (const std::uint64_t marks = marksOf(separator) | marksOf('\n') | marksOf('\r'))
            return at + std::countr_zero(marks) / 8;
    }
    while (at < text.size() && text[at] != separator && text[at] != '\n' && text[at] != '\r')
        ++at;
    return at;
}

/// Takes cells from `at` on while they have no quote, space or control byte and so need no further look.
/// Returns where the first other cell starts. Unlike `plainCellEnd`, no load here waits for the length of a
/// cell.
std::size_t takeBareCells(std::string_view text, std::size_t at, char separator,
                          std::vector<std::string_view>& cells)
{
    constexpr std::uint64_t eachByte = 0x0101010101010101;
    constexpr std::uint64_t lowBits = 0x7F * eachByte;
    std::uint64_t bytes = 0;
    for (std::size_t word = at;
         std::endian::native == std::endian::little && word + sizeof bytes <= text.size();
         word += sizeof bytes) {
        std::memcpy(&bytes, &text[word], sizeof bytes);
        const std::uint64_t differences = bytes ^ static_cast<unsigned char>(separator) * eachByte;
        const std::uint64_t separators = ~(((differences & lowBits) + lowBits) | differences | lowBits);
        const std::uint64_t others = (bytes - ('"' + 1) * eachByte) & ~bytes & ~lowBits;
        // Only the separators before the first of the others count.
        for (std::uint64_t marks = separators & (others - 1) & ~others; marks != 0; marks &= marks - 1) {
            const std::size_t end = word + std::countr_zero(marks) / 8;
            cells.emplace_back(text.data() + at, end - at);
            at = end + 1;
        }
        if (others != 0)
            break;
    }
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

SplitRow splitRow(std::string_view text, char separator, std::vector<std::string_view>& cells,
                  std::string& unescaped)
{
    cells.clear();
    unescaped.clear();
    unescaped.reserve(text.size()); // Cells point into it, so it must not move.
    SplitRow row;
    for (std::size_t at = 0;; ++at) {
        at = takeBareCells(text, at, separator, cells);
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
        at = plainCellEnd(text, at, separator);
        std::string_view cell(text.data() + plainFrom, at - plainFrom);
        if (cell.empty() && doubled == 0) {
            cell = quoted;
        } else if (cell.empty() && doubled == 2 && quoted.starts_with('"') && quoted.ends_with('"')) {
            // The exporter's """32,3""" needs no copy.
            cell = quoted.substr(1, quoted.size() - 2);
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
