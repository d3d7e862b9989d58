#pragma once

#include "ascend/export/op_rows.h"
#include "io/csv_reader.h"

namespace npuscope {

bool isTaskTimeHeader(const CsvHeader& header);

/// `task_time*.csv` lists every task that the scheduler ran. Adds those that have a unit to `tasks`; the
/// ones that are the runtime's own work get no name.
void readTaskTimes(const Path& path, std::optional<int> device, RowsByDevice& tasks, CaptureBuilder& builder);

/// Gives ops with no unit that of the task with their stream and number that starts nearest.
void takeUnitsFromTasks(OpRows& rows, const OpRows& tasks);

/// The tasks that are ops, for a capture with no better source.
OpRows opsOfTasks(OpRows tasks);

} // namespace npuscope
