#pragma once

#include "present/table.h"

#include <span>

namespace npuscope {

struct WorkbookSheet {
    /// The tab shows the catalogue's entry `sheet.<name>` or, without one, the name itself.
    std::string name;
    Table table;
    /// The line above the table, from `sheet_captions.h`. Without one, the table starts in the first row.
    Message caption{};
};

/// The bytes of a masked xlsx file in readable units, with typed numbers, a frozen header, filters and bars for
/// shares. Rows beyond a sheet's limit go on further sheets. Throws `OutputError`.
std::string sheetsAsWorkbook(std::span<const WorkbookSheet> sheets, Translator translate);

} // namespace npuscope
