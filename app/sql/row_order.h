#pragma once

#include "base/progress.h"
#include "sql/sql_tables.h"

namespace npuscope {

/// The rows in the order of those columns' values, as SQLite would sort them. Quick where few values differ,
/// however long they are: only the different ones are compared.
std::vector<Row> orderOfRows(const SqlRows& rows, std::span<const std::uint8_t> columns,
                             const Progress& progress);

} // namespace npuscope
