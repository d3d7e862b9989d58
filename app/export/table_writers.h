#pragma once

#include "present/table.h"

namespace npuscope {

/// Applies `masked` to a cell of text. A phrase is put into words first, so that no text escapes it.
Cell maskedCell(const Cell& cell, Translator translate);

/// One header row, whose titles name their units, and every digit. Text that a spreadsheet would take for
/// a formula gets a leading apostrophe.
std::string tableAsCsv(const Table& table, Translator translate);
/// The figures are rounded, as on a terminal.
std::string tableAsMarkdown(const Table& table, Translator translate);
/// Text that Markdown shows as it is, with no markup, link or mention.
std::string markdownText(std::string_view text);
/// Aligns the columns for a terminal. Long names are shortened in the middle.
std::string tableAsText(Table whole, Translator translate, std::string_view indent = {});

} // namespace npuscope
