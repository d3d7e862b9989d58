#pragma once

#include "cli/console.h"
#include "export/output_file.h"
#include "export/sheet_captions.h"
#include "export/table_formats.h"

#include <initializer_list>

namespace npuscope {

/// The text of a comparison or a series has this many rows of ops, unless `--top` says otherwise.
inline constexpr std::size_t rowsOfOutline = 15;

struct OutputOptions {
    std::string format;
    std::string file;
    /// The most rows of each table.
    std::optional<std::size_t> top;

    std::size_t mostRows() const { return top.value_or(std::numeric_limits<std::size_t>::max()); }
    /// One row more shows that some are left out.
    std::optional<std::size_t> rowsToAsk() const { return top ? std::optional(*top + 1) : std::nullopt; }
    bool isStandard() const { return file.empty() || file == standardOutputName; }
};

/// Takes the format from `--format`, else from the file's extension. Throws `UsageError` if it is none of
/// `allowed`.
Format chooseFormat(const OutputOptions& output,
                    std::initializer_list<Format> allowed = {Format::Text, Format::Json, Format::Csv,
                                                             Format::Markdown, Format::Xlsx});

/// The tables of JSON are cut to `output.top` rows. Text and JSON are masked if they go to a file. Throws
/// `OutputError`.
void deliver(std::string result, const OutputOptions& output, const Console& console);
/// The first `output.top` rows of the table, for `deliver`. CSV on standard output is not masked and has no
/// byte-order mark. Only a workbook shows `name` and `caption`.
std::string tableFor(const Table& table, Format format, const std::string& name, const Message& caption,
                     const OutputOptions& output, Translator translate);
void deliverTable(const Table& table, Format format, const std::string& name, const Message& caption,
                  const OutputOptions& output, const Console& console);

} // namespace npuscope
