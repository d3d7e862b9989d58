#include "export/workbook.h"

#include "base/masking.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "export/output_file.h"
#include "export/table_writers.h"
#include "io/byte_source.h"
#include "io/temporary_folder.h"

#include <xlsxwriter.h>

#include <cmath>

namespace npuscope {
namespace {

constexpr std::size_t rowsInSheet = LXW_ROW_MAX - 1;

class WorkbookWriter {
public:
    WorkbookWriter(const Table& table, lxw_workbook* book, Translator translate)
        : m_table(table), m_translate(translate), m_book(book), m_title(workbook_add_format(book)),
          m_whole(workbook_add_format(book)), m_percent(workbook_add_format(book)),
          m_decimal(workbook_add_format(book))
    {
        format_set_bold(m_title);
        format_set_bottom(m_title, LXW_BORDER_THIN);
        format_set_num_format(m_whole, "#,##0");
        format_set_num_format(m_percent, "0.00%");
        format_set_num_format(m_decimal, "#,##0.000");
    }

    void addSheet(const std::string& name, std::span<const std::vector<Cell>> rows) const
    {
        lxw_worksheet* sheet = workbook_add_worksheet(m_book, name.c_str());
        if (!sheet)
            throw std::bad_alloc();
        const auto lastRow = static_cast<lxw_row_t>(rows.size());
        for (lxw_col_t column = 0; column < static_cast<lxw_col_t>(m_table.columns.size()); ++column) {
            const TableColumn& kind = m_table.columns[column];
            const std::string title = cellText(masked(
                kind.quantity == Quantity::Share ? m_translate(kind.title) : exportTitle(kind, m_translate)));
            worksheet_write_string(sheet, 0, column, title.c_str(), m_title);
            // The width leaves room for the filter's button and for thousands separators.
            std::size_t width = displayWidth(title) + 4;
            for (const std::vector<Cell>& row : rows.first(std::min<std::size_t>(rows.size(), 200)))
                width = std::max(width, std::holds_alternative<double>(row[column])
                                            ? 14
                                            : displayWidth(exportText(row[column], m_translate)) + 4);
            worksheet_set_column(sheet, column, column, static_cast<double>(std::min<std::size_t>(width, 70)),
                                 nullptr);
            if ((kind.quantity == Quantity::Share || kind.key == "time_ns" || kind.key == "duration_ns" ||
                 kind.key == "delta_ns" || kind.key == "cost_ns") &&
                lastRow > 0) {
                lxw_conditional_format bar{
                    .type = LXW_CONDITIONAL_DATA_BAR, .bar_color = 0x9DBCF5, .bar_solid = LXW_TRUE};
                worksheet_conditional_format_range(sheet, 1, column, lastRow, column, &bar);
            }
        }
        for (lxw_row_t row = 0; row < lastRow; ++row) {
            for (lxw_col_t column = 0; column < static_cast<lxw_col_t>(rows[row].size()); ++column)
                writeCell(sheet, row + 1, column, rows[row][column]);
        }
        worksheet_freeze_panes(sheet, 1, 0);
        worksheet_autofilter(sheet, 0, 0, lastRow,
                             static_cast<lxw_col_t>(std::max<std::size_t>(m_table.columns.size(), 1) - 1));
    }

private:
    lxw_format* formatOfReal(Quantity quantity) const
    {
        if (quantity == Quantity::Share)
            return m_percent;
        return quantity == Quantity::Exact ? m_decimal : nullptr;
    }

    void writeCell(lxw_worksheet* sheet, lxw_row_t row, lxw_col_t column, const Cell& cell) const
    {
        // A spreadsheet keeps 15 digits; a longer number stays whole as text.
        constexpr std::int64_t tooLong = 1'000'000'000'000'000;
        const Quantity quantity = m_table.columns[column].quantity;
        if (const auto* number = std::get_if<std::int64_t>(&cell); number && std::abs(*number) < tooLong)
            worksheet_write_number(sheet, row, column, static_cast<double>(*number),
                                   quantity == Quantity::Number ? nullptr : m_whole);
        else if (const auto* real = std::get_if<double>(&cell); real && std::isfinite(*real))
            worksheet_write_number(sheet, row, column, *real, formatOfReal(quantity));
        else if (const auto* flag = std::get_if<bool>(&cell))
            worksheet_write_boolean(sheet, row, column, *flag, nullptr);
        else if (const std::string text = textOfCell(cell, m_table.columns[column]); !text.empty())
            worksheet_write_string(sheet, row, column, text.c_str(), nullptr);
    }

    /// Code gets its line ends back, so that it can be copied from its cell.
    std::string textOfCell(const Cell& cell, const TableColumn& column) const
    {
        const std::string text = exportText(maskedCell(cell, m_translate), m_translate);
        return cellText(column.key == "code" ? replaced(text, printable("\n"), "\n") : text);
    }

    /// libxlsxwriter leaves a cell empty if its text is too long, and it counts the characters of escapes too.
    static std::string cellText(const std::string& whole)
    {
        constexpr std::size_t longestCell = 32'767;
        std::string text = asPlainText(whole);
        for (std::size_t width = 30'000; width > 0 && text.size() > longestCell; width = width * 2 / 3)
            text = asPlainText(elided(whole, width));
        return text;
    }

    /// libxlsxwriter takes "<r>…</r>" for markup of its own, and Excel takes "_x0041_" for a character.
    static std::string asPlainText(const std::string& text)
    {
        std::string plain;
        for (std::size_t at = 0; at < text.size(); ++at) {
            const bool startsEscape =
                text.compare(at, 2, "_x") == 0 && at + 6 < text.size() && text[at + 6] == '_';
            if (startsEscape)
                plain += "_x005F_";
            else
                plain += text[at];
        }
        return plain.starts_with("<r>") ? "_x003C_" + plain.substr(1) : plain;
    }

    const Table& m_table;
    Translator m_translate;
    lxw_workbook* m_book;
    lxw_format* m_title;
    lxw_format* m_whole;
    lxw_format* m_percent;
    lxw_format* m_decimal;
};

} // namespace

std::string sheetsAsWorkbook(std::span<const WorkbookSheet> sheets, Translator translate)
{
    const TemporaryFolder folder("xlsx");
    const Path file = folder.path() / "table.xlsx";
    std::string scratch = folder.path().string();
    lxw_workbook_options options{.tmpdir = scratch.data()};
    std::unique_ptr<lxw_workbook, decltype(&lxw_workbook_free)> book(
        workbook_new_opt(file.string().c_str(), &options), lxw_workbook_free);
    if (!book)
        throw std::bad_alloc();
    for (const auto& [sheetName, table] : sheets) {
        const WorkbookWriter writer(table, book.get(), translate);
        for (std::size_t first = 0; first == 0 || first < table.rows.size(); first += rowsInSheet)
            writer.addSheet(
                first == 0 ? sheetName : sheetName + " " + std::to_string(first / rowsInSheet + 1),
                std::span(table.rows).subspan(first, std::min(rowsInSheet, table.rows.size() - first)));
    }
    if (const lxw_error error = workbook_close(book.release()); error != LXW_NO_ERROR)
        throw OutputError(Message("error.unwritable", scratch, lxw_strerror(error)));
    std::string bytes;
    openFile(file, nullptr)->append(bytes, sizeOf({&file, 1}));
    return bytes;
}

} // namespace npuscope
