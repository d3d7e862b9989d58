#pragma once

#include "present/table.h"

namespace npuscope {

/// The bytes of an xlsx file with typed numbers, a frozen header, filters and bars for shares. Rows beyond a
/// sheet's limit go on further sheets. Throws `OutputError`.
std::string tableAsWorkbook(const Table& table, const std::string& sheetName);

} // namespace npuscope
