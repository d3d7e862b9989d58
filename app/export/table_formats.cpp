#include "export/table_formats.h"

#include "base/masking.h"
#include "base/strings.h"
#include "export/json_writers.h"
#include "export/table_writers.h"
#include "export/workbook.h"

namespace npuscope {
namespace {

Table maskedTable(Table table, Translator translate)
{
    for (TableColumn& column : table.columns) {
        const Message& fileTitle = column.fileTitle.empty() ? column.title : column.fileTitle;
        column.fileTitle = asText(masked(translate.forCsvTitles()(fileTitle)));
        column.title = asText(masked(translate(column.title)));
    }
    for (std::vector<Cell>& row : table.rows) {
        for (Cell& cell : row)
            cell = maskedCell(cell, translate);
    }
    return table;
}

} // namespace

std::string_view keyOf(Format format)
{
    constexpr std::array<std::string_view, 5> keys{"text", "json", "csv", "md", "xlsx"};
    return keys[static_cast<std::size_t>(format)];
}

std::optional<Format> formatOfFile(const Path& file)
{
    for (const Format format : {Format::Json, Format::Csv, Format::Markdown, Format::Xlsx}) {
        if (lowered(file.extension().string()) == "." + std::string(keyOf(format)))
            return format;
    }
    return std::nullopt;
}

std::string tableAsFile(const Table& table, Format format, const std::string& name, Translator translate,
                        const Message& caption)
{
    switch (format) {
    case Format::Json: return maskedJson(tableAsJson(table, translate));
    // Excel needs the byte-order mark to read Chinese names.
    case Format::Csv: return "\xef\xbb\xbf" + tableAsCsv(maskedTable(table, translate), translate);
    case Format::Markdown: return tableAsMarkdown(table, translate);
    case Format::Xlsx: return sheetsAsWorkbook(std::array{WorkbookSheet{name, table, caption}}, translate);
    case Format::Text: break;
    }
    return tableAsText(maskedTable(table, translate), translate);
}

} // namespace npuscope
