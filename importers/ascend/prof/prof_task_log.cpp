#include "ascend/prof/prof_task_log.h"

#include "ascend/job/job_task_log.h"
#include "ascend/prof/task_wraps.h"
#include "io/small_json.h"
#include <set>
#include <utility>

namespace npuscope {
namespace {

/// Flag bits in the first number say that stream and task have changed places.
TaskKey starsKey(Record record, bool expanded, unsigned entryType)
{
    const unsigned a = record.u16(4);
    const unsigned b = record.u16(6);
    const auto key = [](unsigned stream, unsigned task) {
        return TaskKey{static_cast<std::uint16_t>(stream), static_cast<std::uint16_t>(task)};
    };
    if (expanded && (a & 0x8000U) != 0 && entryType != 3 && entryType != 4)
        return key(b & 0x7FFFU, (b & 0x8000U) + (a & 0x7FFFU));
    if (expanded)
        return key(a & 0x7FFFU, b);
    if ((a & 0x1000U) != 0)
        return key(a & 0x7FFU, (b & 0x1FFFU) + (a & 0xE000U));
    if ((a & 0x2000U) != 0)
        return key(b & 0x7FFU, (a & 0xFFFU) + (b & 0xF000U));
    return key(a & 0x7FFU, b);
}

struct TickSpan {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::optional<SubTask> part;
    std::uint32_t wraps = 0;
};

/// The key and the runs of each task, by `TaskKey::hashed`.
using SpansByTask = NumberMap<std::pair<TaskKey, std::vector<TickSpan>>>;

/// The key of a whole task, or of one of its sub-tasks.
std::uint64_t subTaskKey(TaskKey key, std::optional<std::uint16_t> subTask)
{
    return (subTask ? std::uint64_t{*subTask} + 1 : 0) << 32 | key.hashed();
}

void pairStarsRecords(StreamReader reader, TaskLogForm form, SpansByTask& tasks, SpansByTask& subTasks)
{
    enum Kind : std::uint8_t { Start = 0, End = 1, SubStart = 34, SubEnd = 35 };
    NumberMap<std::uint64_t> open;
    const auto read = [&](Record record) {
        const unsigned kind = record.u16(0) & 63U;
        const bool isSub = !form.hasWideIds && (kind == SubStart || kind == SubEnd);
        if (kind != Start && kind != End && !isSub)
            return;
        const TaskKey key = form.hasWideIds ? keyOfWideId(record.u32(4))
                                            : starsKey(record, form.hasExpandedStreams, record.u16(0) >> 10U);
        std::optional<SubTask> part;
        if (isSub)
            part = SubTask{record.u16(18), record.u8(16)};
        const std::uint64_t id = subTaskKey(key, part ? std::optional(part->id) : std::nullopt);
        if (kind == Start || kind == SubStart) {
            if (!open.insert_or_assign(id, record.u64(8)).second)
                reader.report(ProblemKind::UnpairedRecord);
        } else if (const auto start = open.find(id); start != open.end()) {
            auto& [ownKey, spans] = (isSub ? subTasks : tasks)[key.hashed()];
            ownKey = key;
            spans.push_back({start->second, record.u64(8), part});
            open.erase(start);
        } else {
            reader.report(ProblemKind::UnpairedRecord);
        }
    };
    reader.forEachRecord(form.hasWideIds ? 32 : 64, read, isSchedulerRecord);
    if (!open.empty())
        reader.report(ProblemKind::UnpairedRecord, open.size());
}

/// Returns the counters of each run, by `subTaskKey`.
NumberMap<std::vector<PipeRatios>> readFftsCounters(const Path& device, const Folder& data, bool expanded,
                                                    CaptureBuilder& builder)
{
    constexpr unsigned ofWholeTask = 40;
    const SmallJson settings = SmallJson::fromFile(device / "sample.json");
    const CounterEvents cube(settings.text("/ai_core_profiling_events"));
    const CounterEvents vector(settings.text("/aiv_profiling_events"));
    NumberMap<std::vector<PipeRatios>> runs;
    const auto read = [&](Record record) {
        if ((record.u16(0) & 63U) != ofWholeTask)
            return;
        const unsigned mode = record.u16(20) >> 13U;
        const bool onCube = mode == 0 || mode == 5 || (mode == 4 && (record.u8(16) == 0 || record.u8(16) == 6));
        PipeRatios pipes;
        (onCube ? cube : vector).raise(pipes, record, 32);
        const TaskKey key = starsKey(record, expanded, 0);
        runs[subTaskKey(key, std::nullopt)].push_back(pipes);
        runs[subTaskKey(key, record.u16(18))].push_back(pipes);
    };
    for (const JobStream& stream : findProfStreams(data, "ffts_profile.data"))
        StreamReader(stream, builder).forEachRecord(128, read);
    return runs;
}

/// Sets the `wraps` of the tasks' runs, and returns the streams that have marks of wraps.
std::set<std::uint16_t> countWrapsOnDevice(const Folder& data, TaskLogForm form, SpansByTask& tasks,
                                           Progress& progress)
{
    constexpr std::uint8_t wrapRecord = 14;
    constexpr std::size_t headBytes = 4;
    std::map<std::uint16_t, std::vector<WrapMark>> marks;
    const auto read = [&](Record record) {
        if (record.u8(1) == wrapRecord && record.size() >= 24)
            marks[record.u16(16) & (form.hasExpandedStreams ? 0x7FFF : 0x7FF)].push_back(
                {record.u64(8), record.u16(22), record.u16(18) == 0xFFFF});
    };
    // The reader of step marks reports what is wrong with this stream.
    CaptureBuilder unreported({}, {}, &progress);
    for (const JobStream& stream : findProfStreams(data, "ts_track.data"))
        StreamReader(stream, unreported)
            .forEachSizedRecord(
                headBytes,
                [](Record head) {
                    return std::max<std::uint32_t>(head.u16(2), headBytes) - std::uint32_t{headBytes};
                },
                read);

    std::map<std::uint16_t, std::vector<WrappingTask>> byStream;
    for (auto task = tasks.begin(); task != tasks.end(); ++task) {
        auto& [key, runs] = task.value();
        if (!marks.contains(key.stream))
            continue;
        for (TickSpan& run : runs)
            byStream[key.stream].push_back({run.from, key.task, &run.wraps});
    }
    std::set<std::uint16_t> streams;
    for (auto& [stream, ofStream] : byStream) {
        countWraps(marks[stream], std::move(ofStream));
        streams.insert(stream);
    }
    return streams;
}

} // namespace

std::vector<LoggedTask> readStarsLog(const Path& device, TaskLogForm form, const AnchoredClock& clock,
                                     CaptureBuilder& builder)
{
    const Folder data = listFolder(device / "data");
    SpansByTask tasks;
    SpansByTask subTasks;
    std::string file;
    for (const JobStream& stream : findProfStreams(data, "stars_soc.data")) {
        pairStarsRecords(StreamReader(stream, builder), form, tasks, subTasks);
        file = stream.file();
    }
    NumberMap<std::vector<PipeRatios>> counters;
    std::set<std::uint16_t> wrapping;
    // Chips with wide ids never wrap, and count other events.
    if (!form.hasWideIds) {
        counters = readFftsCounters(device, data, form.hasExpandedStreams, builder);
        wrapping = countWrapsOnDevice(data, form, tasks, builder.progress());
    }

    std::vector<LoggedTask> logged;
    for (const auto& [hash, task] : tasks) {
        const auto& [key, runs] = task;
        std::vector<TickSpan> parts = std::move(subTasks[hash].second);
        std::ranges::stable_sort(parts, {}, &TickSpan::from);
        for (std::size_t run = 0, sinceWrap = 0; run < runs.size(); ++run) {
            if (run > 0 && runs[run].wraps == runs[run - 1].wraps)
                ++sinceWrap;
            else
                sinceWrap = 0;
            const auto first = std::ranges::lower_bound(parts, runs[run].from, {}, &TickSpan::from);
            std::span<const TickSpan> spans(
                first, std::ranges::upper_bound(first, parts.end(), runs[run].to, {}, &TickSpan::from));
            // A run with no sub-tasks stands for itself.
            if (spans.empty())
                spans = {&runs[run], 1};
            for (const TickSpan& span : spans) {
                const std::optional<TimeRange> range = clock.range(span.from, span.to);
                if (!range) {
                    builder.report({ProblemKind::BadTimestamp, file});
                    continue;
                }
                LoggedTask& added =
                    logged.emplace_back(LoggedTask{key, run, *range, {}, span.part, {}, sinceWrap});
                const std::vector<PipeRatios>& pipes =
                    counters[subTaskKey(key, spans.size() > 1 ? std::optional(span.part->id) : std::nullopt)];
                if (run < pipes.size())
                    added.pipes = pipes[run];
                if (wrapping.contains(key.stream))
                    added.wraps = runs[run].wraps;
            }
        }
    }
    std::ranges::stable_sort(logged, {}, [](const LoggedTask& each) {
        return std::tuple(each.range.start, each.key.stream, each.key.task, each.range.end);
    });
    return logged;
}

} // namespace npuscope
