#include "ascend/export/task_time_csv.h"

#include "ascend/common/vocabulary.h"
#include "base/strings.h"
#include "io/interner.h"
#include "io/numbers.h"
#include "io/text_source.h"

namespace npuscope {

bool isTaskTimeHeader(const CsvHeader& header)
{
    return header.hasAll({"kernel_name", "task_time(us)"}) && header.find({"task_start(us)", "task_start(ns)"});
}

void readTaskTimes(const Path& path, std::optional<int> device, RowsByDevice& tasks, CaptureBuilder& builder)
{
    CsvReader csv(path, isTaskTimeHeader, builder);
    const CsvHeader& header = csv.header();
    const CsvColumn name = header.find({"kernel_name"});
    const CsvColumn type = header.find({"kernel_type"});
    const CsvColumn duration = header.find({"task_time(us)"});
    const CsvColumn startMicros = header.find({"task_start(us)"});
    const CsvColumn startColumn = startMicros ? startMicros : header.find({"task_start(ns)"});
    const int startDecimals = startMicros ? 3 : 0;
    const CsvColumn deviceId = header.find({"Device_id"});
    const CsvColumn stream = header.find({"stream_id"});
    const CsvColumn task = header.find({"task_id"});
    Interner names(builder.strings(), decodeText);
    Interner streams(builder.strings(),
                     [](std::string_view text) { return laneName(LaneKind::Stream, decodeText(text)); });
    while (csv.next()) {
        const std::optional<Unit> asOp = unitOfStreamTask(csv.text(name), csv.text(type));
        const std::optional<Unit> unit = asOp ? asOp : spelledUnit(csv.text(type));
        if (!unit)
            continue;
        const auto start = parseScaled(unquoted(csv.number(startColumn)), startDecimals);
        const std::optional<Nanos> length = parseMicros(csv.number(duration));
        if (!start || !isPlausibleDuration(length)) {
            csv.report(ProblemKind::BadTimestamp);
            continue;
        }
        const std::optional<int> named = parseIndex(csv.text(deviceId));
        OpRows& rows = tasks[named ? named : device];
        const Row row = rows.ops.append({.start = start,
                                         .duration = *length,
                                         .name = asOp ? names(csv.text(name)) : StringId::None,
                                         .unit = *unit,
                                         .stream = streams(csv.text(stream))});
        rows.task.set(row, parseScaled(csv.number(task), 0).value_or(-1) + 1);
    }
}

void takeUnitsFromTasks(OpRows& rows, const OpRows& tasks)
{
    const auto keyIn = [](const OpRows& table, Row row) {
        return std::tuple(table.ops.stream[row], table.task[row], table.ops.start[row]);
    };
    const auto taskKey = [&](Row row) { return keyIn(tasks, row); };
    std::vector<Row> order = allRows(tasks.ops.size());
    std::ranges::stable_sort(order, {}, taskKey);
    for (Row row = 0; row < rows.ops.size(); ++row) {
        if (!rows.unitUnknown[row] || rows.task[row] == 0)
            continue;
        const auto next = std::ranges::lower_bound(order, keyIn(rows, row), {}, taskKey);
        std::optional<Nanos> nearest;
        // The nearest task is the one at `next` or the one before it.
        const auto first = next == order.begin() ? next : next - 1;
        for (auto task = first; task != order.end() && task <= next; ++task) {
            if (tasks.ops.stream[*task] != rows.ops.stream[row] || tasks.task[*task] != rows.task[row])
                continue;
            const Nanos distance =
                rows.ops.isTimed(row) ? std::abs(tasks.ops.start[*task] - rows.ops.start[row]) : 0;
            if (!nearest || distance < *nearest) {
                nearest = distance;
                rows.ops.unit[row] = tasks.ops.unit[*task];
                rows.unitUnknown.set(row, false);
            }
        }
    }
}

OpRows opsOfTasks(OpRows tasks)
{
    std::vector<Row> named = allRows(tasks.ops.size());
    std::erase_if(named, [&](Row row) { return tasks.ops.name[row] == StringId::None; });
    tasks.keep(named);
    tasks.sortByStart();
    return tasks;
}

} // namespace npuscope
