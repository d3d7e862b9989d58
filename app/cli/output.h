#pragma once

#include "cli/console.h"
#include "export/output_file.h"
#include "export/sheet_captions.h"
#include "export/table_formats.h"

#include <initializer_list>

namespace npuscope {

struct OutputOptions {
    std::string format;
    std::string file;

    bool isStandard() const { return file.empty() || file == standardOutputName; }
};

/// Takes the format from `--format`, else from the file's extension. Throws `UsageError` if it is none of
/// `allowed`.
Format chooseFormat(const OutputOptions& output,
                    std::initializer_list<Format> allowed = {Format::Text, Format::Json, Format::Csv,
                                                             Format::Markdown, Format::Xlsx});

/// Text and JSON are masked if they go to a file. Throws `OutputError`.
void deliver(const std::string& result, const OutputOptions& output, const Console& console);
/// The table, for `deliver`. CSV on standard output is not masked and has no byte-order mark. Only a workbook
/// shows `name` and `caption`.
std::string tableFor(const Table& table, Format format, const std::string& name, const Message& caption,
                     const OutputOptions& output, Translator translate);
void deliverTable(const Table& table, Format format, const std::string& name, const Message& caption,
                  const OutputOptions& output, const Console& console);

} // namespace npuscope
