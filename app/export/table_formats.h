#pragma once

#include "io/input_error.h"
#include "present/table.h"

namespace npuscope {

enum class Format : std::uint8_t { Text, Json, Csv, Markdown, Xlsx };

/// The spelling of `--format`, which but for text is also the extension.
std::string_view keyOf(Format format);
std::optional<Format> formatOfFile(const Path& file);

/// The content of a file that holds the table, masked. `name` and `caption` are those of a workbook's sheet.
std::string tableAsFile(const Table& table, Format format, const std::string& name, Translator translate,
                        const Message& caption = {});

} // namespace npuscope
