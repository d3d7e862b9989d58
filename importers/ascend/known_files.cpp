#include "ascend/known_files.h"

#include "ascend/export/export_files.h"
#include "ascend/export/op_csv.h"
#include "ascend/export/task_time_csv.h"
#include "ascend/job/job_task_log.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "io/database.h"
#include "io/small_json.h"

namespace npuscope {

bool isNamedAsExport(const Path& file)
{
    return parseExportName(file).has_value();
}

bool isScratchDatabase(const Path& file)
{
    return nameOf(file.parent_path()) == "sqlite";
}

bool isPartialOpTable(std::string_view head)
{
    const auto lacksColumn = [](const CsvHeader& header) {
        return header.find({"Accelerator Core", "Task Type", "OP Type", "Type", "Block Dim", "Input Shapes"}) &&
               header.find({"Task Start Time(us)", "Start Time(us)", "Task Duration(us)", "Duration(us)"}) &&
               !isOpTableHeader(header) && !isTaskTimeHeader(header);
    };
    return containsNoCase(head.substr(0, 4096), "(us)") && CsvReader::hasHeader(head, lacksColumn);
}

std::string_view whyAscendFileIsUnread(const LooseFile& file)
{
    const std::string name = lowered(nameOf(file.path));
    if (looksLikeDatabase(file.head) && name.ends_with("analysis.db") && !isScratchDatabase(file.path))
        return "unread.summary";
    if (name == "visualize_data.bin")
        return "unread.visualize-data";
    return isPartialOpTable(file.head) ? "unread.partial-op-table" : "";
}

std::optional<Problem> damageOfSettings(const Path& file)
{
    const std::string name = nameOf(file);
    const bool isJson =
        (name.starts_with("profiler_") && name.ends_with(".json")) || name == "sample.json" ||
        ((name.starts_with("info.json") || name.starts_with("start_info")) && !name.ends_with(".done"));
    if (isJson && sizeOf(file) < SmallJson::largest && !SmallJson::fromFile(file).valid())
        return unreadable(file, Message("lost.settings", file.string()));
    if (contains(name, "_start.log") && sizeWritten(file) > sizeOf(file))
        return Problem{ProblemKind::Truncated, file.string(), Position::byte(sizeOf(file))};
    return std::nullopt;
}

std::string_view usualNameOf(std::string_view head)
{
    static const std::pair<Pattern, std::string_view> names[] = {
        {Pattern(R"(\A\W*full_(?:op|kernel)_name,execution_time)"), "aicore_intermediate_0_detail.csv"},
        {Pattern(R"(\A\W*serial_number,.*,run_start,run_end)"), "aicpu_intermediate_0.csv"},
        {Pattern(R"(\A\W*step_num,start_point,end_point,total)"), "step_trace_raw_0_detail_time.csv"},
        {Pattern(R"(\A\W*(?:op|kernel)_name, ?stream_id, ?start_time)"), "output_timeline_data_0.txt"},
        {Pattern(R"(\A\W*Op Name,Op Type,Task Duration\(us\),Block Dim)"), "OpBasicInfo.csv"},
        {Pattern(R"(\A[^;\n]+;\d+;\d{16,};[\d.]+\r?\n)"), "activity_execute_timestamp_0.txt"},
        {Pattern(R"(\A\[\d+\] ?Node:.*Run s?tart:)"), "DATA_PREPROCESS.AICPU.0.slice_0"}};
    for (const auto& [start, name] : names) {
        if (start.isFoundIn(head))
            return name;
    }
    constexpr std::size_t taskRecordBytes = 64;
    if (head.size() >= 2 * taskRecordBytes && isSchedulerRecord(Record(head)) &&
        isSchedulerRecord(Record(head.substr(taskRecordBytes))))
        return "hwts.data.0.slice_0";
    return {};
}

} // namespace npuscope
