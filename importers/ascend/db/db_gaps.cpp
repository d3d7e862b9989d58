#include "ascend/db/db_gaps.h"

#include "ascend/export/export_files.h"
#include "ascend/export/op_csv.h"
#include "base/pattern.h"
#include "base/unicode.h"
#include "io/args_writer.h"
#include "io/text_source.h"

namespace npuscope {

namespace {

bool isCounterColumn(std::string_view title)
{
    return title.ends_with("_ratio") || title.ends_with("_time(us)") || title.ends_with("total_cycles");
}

bool isOpTableWithCounters(const CsvHeader& header)
{
    return isOpTableHeader(header) && std::ranges::any_of(header.names(), [](std::string_view title) {
               return title.ends_with("_ratio");
           });
}

void copyCounters(const Capture& table, const OpTable& rows, Capture& capture, OpTable& ops,
                  const Progress& progress)
{
    // Tables of 2023 hold starts that went through a double, so they match only within this many nanoseconds.
    constexpr Nanos coarse = 500;
    ArgsCursor ofRows(table.args);
    ArgsCursor ofOps(capture.args);
    ArgsWriter args(capture.args);
    for (Row row = 0, timed = rows.timedCount(); row < timed; ++row) {
        progress.stopIfCancelled();
        for (Row op = ops.firstFrom(rows.start[row] - coarse);
             op < ops.size() && ops.start[op] <= rows.start[row] + coarse; ++op) {
            if (!rows.pipes[row].busiest() || ops.pipes[op].busiest() ||
                capture.strings[ops.name[op]] != table.strings[rows.name[row]])
                continue;
            for (const auto& [key, value] : ofOps.unpack(ops.args[op]))
                args.add(key, value);
            for (const auto& [key, value] : ofRows.unpack(rows.args[row]))
                args.add(key, isCounterColumn(key) ? value : "");
            ops.args.set(op, args.take());
            ops.pipes.set(op, rows.pipes[row]);
            break;
        }
    }
    args.flush();
}

} // namespace

void noteUnknownTables(Database& database, CaptureBuilder& builder)
{
    // Known tables are those that are read, those that the vendor's tools derive, and samples of the machine.
    static const Pattern known("(?i)^(?:STRING_IDS|TASK|TASK_PMU_INFO|COMPUTE_TASK_INFO|COMMUNICATION_(?:OP|"
                               "TASK_INFO|SCHEDULE_TASK_INFO)|MEMCPY_INFO|CANN_API|"
                               "PYTORCH_(?:API|CALLCHAINS)|CONNECTION_IDS|MSTX_EVENTS|STEP_TIME|MEMORY_RECORD|"
                               "OP_MEMORY|NPU_(?:INFO|MEM|MODULE_MEM|OP_MEM)|"
                               "AICORE_FREQ|HBM|SAMPLE_PMU_(?:TIMELINE|SUMMARY)|META_DATA|RANK_DEVICE_MAP|"
                               "SESSION_TIME_INFO|OVERLAP_ANALYSIS|GC_RECORD|"
                               "(?:ENUM|HOST|sqlite)_.*|ACC_PMU|SOC_BANDWIDTH_LEVEL|LLC|DDR|NIC|ROCE|HCCS|PCIE|"
                               "QOS|SIO|NETDEV_STATS|CPU_USAGE|OSRT_API|status_info|connectionCats)$");
    std::vector<std::string> unknown;
    for (const std::string& table : database.tables()) {
        if (known.isFoundIn(table))
            continue;
        CaptureBuilder unreported;
        if (TableReader(database, table, unreported).next())
            unknown.push_back(elided(decodeText(table), 40));
    }
    constexpr std::size_t mostNamed = 8;
    const Message count = asCount(std::ssize(unknown));
    unknown.resize(std::min(unknown.size(), mostNamed));
    if (!unknown.empty())
        builder.note(Message("note.unknown-tables", count, listOf(unknown)));
}

void takeCountersFromOpTables(Capture& capture, std::span<const Path> exported, const ReadContext& context)
{
    if (std::ranges::any_of(capture.devices, [](const Device& device) { return device.ops.pipes.recorded(); }))
        return;
    CaptureBuilder table({}, {}, &context.progress);
    RowsByDevice rows;
    for (const Path& file : exported) {
        const std::optional<ExportName> name = parseExportName(file);
        if (!name || name->kind != ExportKind::OpTable ||
            !CsvReader::hasHeader(textHead(file, 8192), isOpTableWithCounters))
            continue;
        context.progress.expect(sizeOf(file));
        try {
            readOpTable(file, std::nullopt, rows, table, context);
        } catch (const InputError&) {
            capture.problems.push_back({ProblemKind::DamagedSource, file.string()});
        }
    }
    for (auto& [id, ofDevice] : rows) {
        ofDevice.sortByStart();
        for (Device& device : capture.devices) {
            if (id.value_or(device.id) == device.id)
                copyCounters(table.capture(), ofDevice.ops, capture, device.ops, context.progress);
        }
    }
}

} // namespace npuscope
