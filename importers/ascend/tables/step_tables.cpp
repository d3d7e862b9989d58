#include "ascend/tables/step_tables.h"

#include "ascend/common/vocabulary.h"
#include "io/numbers.h"

#include <set>

namespace npuscope {

namespace {

/// Computing, exposed communication, overlapped communication, free time, and exposed communication without
/// receives.
using StepCells = std::array<std::optional<Nanos>, 5>;

std::optional<ReportedStep> reportedStepOf(std::optional<std::int64_t> number, const StepCells& cells)
{
    const auto& [computing, exposed, overlapped, free, withoutReceives] = cells;
    const auto isTime = [](std::optional<Nanos> time) { return time >= 0 && time <= longestDuration / 4; };
    if (!isTime(computing) || !isTime(exposed) || !isTime(overlapped) || !free ||
        std::abs(*free) > longestDuration / 4)
        return std::nullopt;
    Nanos receives = 0;
    if (isTime(withoutReceives))
        receives = std::max<Nanos>(0, *exposed - *withoutReceives);
    // Free time is what the exporter had left over, which rounding can take below zero.
    return ReportedStep{number.value_or(0),        *computing, *exposed, *overlapped,
                        std::max<Nanos>(0, *free), receives};
}

} // namespace

bool isStepTableHeader(const CsvHeader& header)
{
    return header.hasAll({"Computing", "Free", "Overlapped", "Communication(Not Overlapped)"});
}

std::vector<StepRow> readStepRows(const Path& csvFile, CaptureBuilder& builder)
{
    CsvReader csv(csvFile, isStepTableHeader, builder);
    const CsvHeader& header = csv.header();
    const CsvColumn number = header.find({"Step"});
    const CsvColumn type = header.find({"Type"});
    const CsvColumn index = header.find({"Index", "Device_id"});
    const std::array times{header.find({"Computing"}), header.find({"Communication(Not Overlapped)"}),
                           header.find({"Overlapped"}), header.find({"Free"}),
                           header.find({"Communication(Not Overlapped and Exclude Receive)"})};
    std::vector<StepRow> rows;
    std::set<std::string> seen;
    bool isNumbered = false;
    while (csv.next()) {
        StepCells cells;
        std::ranges::transform(times, cells.begin(),
                               [&](CsvColumn column) { return parseMicros(csv.number(column)); });
        const std::optional<std::int64_t> stepNumber = parseScaled(csv.number(number), 0);
        const std::optional<ReportedStep> step = reportedStepOf(stepNumber, cells);
        // A capture without step marks has one row, whose step is empty.
        const bool lacksStep =
            !stepNumber && number && (isNumbered || !csv.text(number).empty() || csv.isSumRow());
        // Only a cluster's table, which has the column Type, has indexes that are not numbers.
        const bool lacksDevice = !type && !csv.text(index).empty() && !parseScaled(csv.number(index), 0);
        if (lacksStep || lacksDevice) {
            csv.report(step ? ProblemKind::SumRow : ProblemKind::BadRecord);
        } else if (!step) {
            csv.report(ProblemKind::BadRecord);
        } else if (!seen.emplace(trimmed(csv.rowText())).second) {
            csv.report(ProblemKind::RepeatedRows);
        } else {
            rows.push_back({std::string(csv.text(type)), std::string(csv.text(index)), *step});
            isNumbered = isNumbered || stepNumber;
        }
    }
    if (rows.size() == 1 && !isNumbered)
        confirmWhole(builder.capture(), csv.file());
    return rows;
}

std::vector<StepRow> readStepRows(Database& database, std::string_view table, CaptureBuilder& builder)
{
    TableReader reader(database, table, builder);
    const SqlColumn number = reader.column({"step"});
    const SqlColumn type = reader.column({"type"});
    const SqlColumn index = reader.column({"index", "deviceId"});
    const std::array times{reader.column({"computing"}), reader.column({"communication_not_overlapped"}),
                           reader.column({"overlapped"}), reader.column({"free"}),
                           reader.column({"communication_not_overlapped_and_exclude_receive"})};
    std::vector<StepRow> rows;
    while (reader.next()) {
        StepCells cells;
        std::ranges::transform(times, cells.begin(),
                               [&](SqlColumn column) { return parseMicros(reader.text(column)); });
        if (const std::optional<ReportedStep> step =
                reportedStepOf(parseInteger(trailingDigits(reader.text(number))), cells))
            rows.push_back({std::string(reader.text(type)), std::string(reader.text(index)), *step});
        else
            reader.report(ProblemKind::BadRecord);
    }
    return rows;
}

void settleReportedDevice(Device& device, CaptureBuilder& builder)
{
    std::ranges::stable_sort(device.reportedSteps, {}, &ReportedStep::number);
    for (const ReportedStep& step : device.reportedSteps)
        device.steps.push_back({.number = step.number, .duration = step.total()});

    std::vector<Transfer>& transfers = builder.reportOf(device).transfers;
    std::erase_if(transfers, [](const Transfer& transfer) { return !transfer.range; });
    std::ranges::stable_sort(transfers, {}, [](const Transfer& transfer) { return transfer.range->start; });
    StringPool& strings = builder.strings();
    for (const Transfer& transfer : transfers)
        device.ops.append({.start = transfer.range->start,
                           .duration = transfer.range->length(),
                           .name = transfer.name,
                           .type = strings.intern(typeFromName(strings[transfer.name])),
                           .unit = Unit::Communication,
                           .stream = strings.intern("Communication")});
    builder.capture().omitsOps = true;
}

} // namespace npuscope
