#pragma once

#include "io/csv_reader.h"
#include "io/database.h"

namespace npuscope {

/// A row of the vendor's table of steps, of one rank or of a job.
struct StepRow {
    /// The type is "rank" or "stage". It is empty in the table of one rank.
    std::string type;
    /// The index is a rank, or a stage's ranks as "(0, 1)". In the table of one rank it is the device, if
    /// given.
    std::string index;
    ReportedStep step;
};

/// Whether `header` is that of `step_trace_time.csv`, of one rank or of a job.
bool isStepTableHeader(const CsvHeader& header);

std::vector<StepRow> readStepRows(const Path& csvFile, CaptureBuilder& builder);
std::vector<StepRow> readStepRows(Database& database, std::string_view table, CaptureBuilder& builder);

/// Gives a device that has no ops its steps from `reportedSteps` and its collectives from its report.
void settleReportedDevice(Device& device, CaptureBuilder& builder);

} // namespace npuscope
