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

constexpr std::size_t rowsInSheet = LXW_ROW_MAX - 2;

/// The formats that all sheets of a workbook share.
struct SheetFormats {
    explicit SheetFormats(lxw_workbook* book)
    {
        const auto add = [book](const char* numberFormat = nullptr) {
            lxw_format* format = workbook_add_format(book);
            format_set_align(format, LXW_ALIGN_VERTICAL_TOP);
            if (numberFormat)
                format_set_num_format(format, numberFormat);
            return format;
        };
        // The indent keeps a text apart from the number on its left.
        const auto indentText = [](lxw_format* format) {
            format_set_align(format, LXW_ALIGN_LEFT);
            format_set_indent(format, 1);
        };
        plain = add();
        whole = add("#,##0");
        percent = add("0.00%");
        decimal = add("#,##0.000");
        fineDecimal = add("#,##0.0000");
        text = add();
        indentText(text);
        wrapped = add();
        indentText(wrapped);
        format_set_text_wrap(wrapped);
        caption = add();
        format_set_bold(caption);
        title = add();
        indentText(title);
        format_set_text_wrap(title);
        format_set_bold(title);
        format_set_bg_color(title, 0xE8ECF2);
        format_set_bottom(title, LXW_BORDER_THIN);
    }

    lxw_format* plain;
    lxw_format* whole;
    lxw_format* percent;
    lxw_format* decimal;
    lxw_format* fineDecimal;
    lxw_format* text;
    lxw_format* wrapped;
    lxw_format* caption;
    lxw_format* title;
};

/// Texts are masked first, because escaping them could hide the shape of a secret.
Table tableForSheet(Table table, Translator translate)
{
    for (std::vector<Cell>& row : table.rows) {
        for (Cell& cell : row)
            cell = maskedCell(cell, translate);
    }
    return inReadableUnits(std::move(table), translate);
}

/// Wrapped, the name of a C++ kernel would make its row as high as the screen.
bool wrapsText(const TableColumn& column)
{
    return column.key != "name" && column.key != "type";
}

/// Estimates the lines that a text takes in a column, leaving room for the indent and for breaks between words.
std::size_t wrappedLineCount(std::string_view text, std::size_t columnWidth)
{
    const std::size_t room = std::max<std::size_t>(columnWidth, 5) - 4;
    std::size_t count = 0;
    for (const std::string_view line : split(text, '\n'))
        count += std::max<std::size_t>(1, (displayWidth(line) + room - 1) / room);
    return count;
}

class SheetWriter {
public:
    SheetWriter(const WorkbookSheet& sheet, lxw_workbook* book, const SheetFormats& formats,
                Translator translate)
        : m_table(tableForSheet(sheet.table, translate)), m_translate(translate), m_book(book),
          m_formats(formats),
          m_name(hasWording("sheet." + sheet.name) ? translate("sheet." + sheet.name) : sheet.name),
          m_caption(printable(masked(translate(sheet.caption)))), m_titleRow(m_caption.empty() ? 0 : 1)
    {
    }

    void write() const
    {
        const std::span rows(m_table.rows);
        for (std::size_t first = 0; first == 0 || first < rows.size(); first += rowsInSheet)
            addSheet(first == 0 ? m_name : m_name + " " + std::to_string(first / rowsInSheet + 1),
                     rows.subspan(first, std::min(rowsInSheet, rows.size() - first)));
    }

private:
    using Rows = std::span<const std::vector<Cell>>;

    void addSheet(const std::string& name, Rows rows) const
    {
        lxw_worksheet* sheet = workbook_add_worksheet(m_book, name.c_str());
        if (!sheet)
            throw std::bad_alloc();
        if (!m_caption.empty()) {
            worksheet_write_string(sheet, 0, 0, cellText(m_caption).c_str(), m_formats.caption);
            worksheet_set_row(sheet, 0, 24, nullptr);
        }
        std::vector<std::size_t> lineCounts(rows.size() + 1, 1);
        for (lxw_col_t column = 0; column < static_cast<lxw_col_t>(m_table.columns.size()); ++column)
            writeColumn(sheet, column, rows, lineCounts);
        // LibreOffice does not fit a row to its wrapped text when it opens a file.
        const double lineHeight = m_translate.language == Language::Chinese ? 19 : 16;
        constexpr double highestRow = 409;
        for (lxw_row_t row = 0; row < lineCounts.size(); ++row) {
            if (lineCounts[row] > 1)
                worksheet_set_row(sheet, m_titleRow + row,
                                  std::min(lineHeight * static_cast<double>(lineCounts[row]), highestRow),
                                  nullptr);
        }
        worksheet_freeze_panes(sheet, m_titleRow + 1, 0);
        worksheet_autofilter(sheet, m_titleRow, 0, m_titleRow + static_cast<lxw_row_t>(rows.size()),
                             static_cast<lxw_col_t>(std::max<std::size_t>(m_table.columns.size(), 1) - 1));
        worksheet_set_landscape(sheet);
        worksheet_set_margins(sheet, 0.4, 0.4, 0.5, 0.5);
        worksheet_fit_to_pages(sheet, 1, 0);
        worksheet_repeat_rows(sheet, 0, m_titleRow);
    }

    /// `lineCounts` holds the most lines of any cell so far, for the titles and then for each row.
    void writeColumn(lxw_worksheet* sheet, lxw_col_t column, Rows rows, std::span<std::size_t> lineCounts) const
    {
        constexpr std::size_t widestColumn = 60;
        constexpr std::size_t widestTitle = 14;
        const TableColumn& kind = m_table.columns[column];
        const std::string title =
            cellText(masked(kind.quantity == Quantity::Share || kind.quantity == Quantity::PlainShare
                                ? m_translate(kind.title)
                                : exportTitle(kind, m_translate)));
        worksheet_write_string(sheet, m_titleRow, column, title.c_str(), m_formats.title);

        // The width leaves room for the filter's button and for thousands separators.
        std::size_t width = std::min(displayWidth(title), widestTitle) + 4;
        bool hasTinyValues = false;
        for (const std::vector<Cell>& row : rows.first(std::min<std::size_t>(rows.size(), 2000))) {
            if (const auto* real = std::get_if<double>(&row[column])) {
                width = std::max<std::size_t>(width, std::abs(*real) < 1e5 ? 12 : 22);
                hasTinyValues = hasTinyValues || (*real != 0 && std::abs(*real) < 0.01);
            } else {
                width = std::max(width, displayWidth(exportText(row[column], m_translate)) + 4);
            }
        }
        width = std::min(width, widestColumn);
        worksheet_set_column(sheet, column, column, static_cast<double>(width), nullptr);
        lineCounts[0] = std::max(lineCounts[0], wrappedLineCount(title, width));

        lxw_format* realFormat = formatOfReal(kind.quantity, hasTinyValues);
        lxw_row_t lastRow = m_titleRow;
        for (const std::vector<Cell>& row : rows) {
            writeCell(sheet, ++lastRow, column, row[column], realFormat);
            if (std::holds_alternative<std::string>(row[column]) && wrapsText(kind)) {
                std::size_t& lines = lineCounts[lastRow - m_titleRow];
                lines = std::max(lines, wrappedLineCount(textOfCell(row[column], kind), width));
            }
        }
        if (!rows.empty() && (kind.quantity == Quantity::Share || kind.key == "time_ns" ||
                              kind.key == "duration_ns" || kind.key == "delta_ns" || kind.key == "cost_ns")) {
            lxw_conditional_format bar{
                .type = LXW_CONDITIONAL_DATA_BAR, .bar_color = 0x9DBCF5, .bar_solid = LXW_TRUE};
            worksheet_conditional_format_range(sheet, m_titleRow + 1, column, lastRow, column, &bar);
        }
    }

    lxw_format* formatOfReal(Quantity quantity, bool hasTinyValues) const
    {
        switch (quantity) {
        case Quantity::PlainShare:
        case Quantity::Share: return m_formats.percent;
        case Quantity::Bandwidth:
        case Quantity::Ratio:
        case Quantity::Exact: return hasTinyValues ? m_formats.fineDecimal : m_formats.decimal;
        default: return m_formats.plain;
        }
    }

    void writeCell(lxw_worksheet* sheet, lxw_row_t row, lxw_col_t column, const Cell& cell,
                   lxw_format* realFormat) const
    {
        // A spreadsheet keeps 15 digits; a longer number stays whole as text.
        constexpr std::int64_t tooLong = 1'000'000'000'000'000;
        const TableColumn& kind = m_table.columns[column];
        if (const auto* number = std::get_if<std::int64_t>(&cell); number && std::abs(*number) < tooLong)
            worksheet_write_number(sheet, row, column, static_cast<double>(*number),
                                   kind.quantity == Quantity::Number ? m_formats.plain : m_formats.whole);
        else if (const auto* real = std::get_if<double>(&cell); real && std::isfinite(*real))
            worksheet_write_number(sheet, row, column, *real, realFormat);
        else if (const std::string text = textOfCell(cell, kind); !text.empty())
            worksheet_write_string(sheet, row, column, text.c_str(),
                                   wrapsText(kind) ? m_formats.wrapped : m_formats.text);
    }

    /// Code gets its line ends back, so that it can be copied from its cell. Each piece of a finding's evidence
    /// and advice gets a line of its own.
    std::string textOfCell(const Cell& cell, const TableColumn& column) const
    {
        const std::string text = exportText(cell, m_translate);
        if (column.key == "code")
            return cellText(replaced(text, printable("\n"), "\n"));
        if (column.key == "evidence" || column.key == "advice")
            return cellText(replaced(text, " · ", "\n"));
        return cellText(text);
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

    Table m_table;
    Translator m_translate;
    lxw_workbook* m_book;
    const SheetFormats& m_formats;
    std::string m_name;
    std::string m_caption;
    lxw_row_t m_titleRow;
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
    const SheetFormats formats(book.get());
    for (const WorkbookSheet& sheet : sheets)
        SheetWriter(sheet, book.get(), formats, translate).write();
    if (const lxw_error error = workbook_close(book.release()); error != LXW_NO_ERROR)
        throw OutputError(Message("error.unwritable", scratch, lxw_strerror(error)));
    std::string bytes;
    openFile(file, nullptr)->append(bytes, sizeOf(file));
    return bytes;
}

} // namespace npuscope
