#include "export/table_writers.h"

#include "base/masking.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "present/kernel_names.h"

namespace npuscope {
namespace {

constexpr std::size_t widestTextCell = 64;

std::string csvField(const std::string& text)
{
    return text.find_first_of(",;\"") == std::string::npos ? text : '"' + replaced(text, "\"", "\"\"") + '"';
}

} // namespace

Cell maskedCell(const Cell& cell, Translator translate)
{
    if (const auto* text = std::get_if<std::string>(&cell))
        return masked(*text);
    if (const auto* phrase = std::get_if<Phrase>(&cell))
        return masked(translate(*phrase->message));
    return cell;
}

std::string tableAsCsv(const Table& table, Translator translate)
{
    if (table.columns.empty())
        return {};
    std::string csv;
    const auto endRow = [&] { csv.replace(csv.size() - 1, 1, "\r\n"); };
    for (const TableColumn& column : table.columns) {
        const std::string title = exportTitle(column, translate.forCsvTitles());
        csv.append(csvField(spreadsheetText(title, translate))).push_back(',');
    }
    endRow();
    for (const std::vector<Cell>& row : table.rows) {
        for (const Cell& cell : row)
            csv.append(csvField(spreadsheetText(cell, translate))).push_back(',');
        endRow();
    }
    return csv;
}

std::string markdownText(std::string_view text)
{
    std::string escaped;
    for (const char c : printable(masked(text))) {
        if (std::string_view("\\`*_[]<>|#~&$@!").find(c) != std::string_view::npos)
            escaped += '\\';
        escaped += c;
    }
    return escaped;
}

std::string tableAsMarkdown(const Table& table, Translator translate)
{
    std::string titles = "|";
    std::string rule = "|";
    for (const TableColumn& column : table.columns) {
        titles += " " + markdownText(translate(column.title)) + " |";
        rule += alignsRight(column.quantity) ? "--:|" : "---|";
    }
    std::string text = titles + '\n' + rule + '\n';
    for (const std::vector<Cell>& row : table.rows) {
        for (std::size_t column = 0; column < row.size(); ++column)
            text += "| " +
                    markdownText(elided(displayText(row[column], table.columns[column].quantity, translate),
                                        table.columns[column].key == "name" ? 2 * widestTextCell : 2000)) +
                    " ";
        text += "|\n";
    }
    return text;
}

std::string tableAsText(Table whole, Translator translate, std::string_view indent)
{
    const Table table = withShortNames(translated(std::move(whole), translate));
    std::vector<std::vector<std::string>> lines(table.rows.size() + 1);
    std::vector<std::size_t> widths(table.columns.size());
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const TableColumn& kind = table.columns[column];
        // A long text in the last column pushes nothing aside.
        const bool mayRunOn = column + 1 == table.columns.size() && kind.key != "name";
        for (std::size_t line = 0; line < lines.size(); ++line) {
            lines[line].push_back(
                elided(line == 0 ? printable(translate(kind.title))
                                 : displayText(table.rows[line - 1][column], kind.quantity, translate),
                       mayRunOn ? 8 * widestTextCell : widestTextCell));
            widths[column] = std::max(widths[column], displayWidth(lines[line].back()));
        }
    }
    std::string text;
    for (const std::vector<std::string>& cells : lines) {
        text += indent;
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const std::string padding(widths[column] - displayWidth(cells[column]), ' ');
            text += (alignsRight(table.columns[column].quantity) ? padding + cells[column]
                                                                 : cells[column] + padding) +
                    "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
}

} // namespace npuscope
