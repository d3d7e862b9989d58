#pragma once

#include "sql/sql_tables.h"

namespace npuscope {

SqlRows sqlRowsOfAllocations(std::int64_t key, const FiguresPtr& figures);
/// There is a piece for each device of each snapshot.
std::vector<SqlRows> sqlRowsOfSnapshots(const Attachments& attachments);

} // namespace npuscope
