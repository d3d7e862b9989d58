#include "ascend/job/job_task_log.h"

#include "base/keys.h"
#include "base/strings.h"
#include "io/small_json.h"

#include <utility>

namespace npuscope {
namespace {

std::optional<Pipe> pipeOfEvent(std::string_view event)
{
    constexpr std::pair<std::string_view, Pipe> pipes[] = {
        {"0x8", Pipe::Vector},  {"0xa", Pipe::Cube},     {"0x9", Pipe::Scalar}, {"0xb", Pipe::Move},
        {"0xc", Pipe::Load},    {"0xd", Pipe::Store},    {"0x49", Pipe::Cube},  {"0x4a", Pipe::Cube},
        {"0x4b", Pipe::Vector}, {"0x12c", Pipe::Vector}, {"0x302", Pipe::Move}, {"0x303", Pipe::Store}};
    return valueWhere(pipes, [&](std::string_view code) { return equalsNoCase(code, trimmed(event)); });
}

} // namespace

bool isSchedulerRecord(Record record)
{
    return record.u16(2) == 0x6BD3;
}

CounterEvents::CounterEvents(std::string_view events)
{
    const std::vector<std::string_view> listed = split(events, ',');
    std::transform(listed.begin(), listed.begin() + std::min(std::ssize(listed), std::ssize(m_pipes)),
                   m_pipes.begin(), pipeOfEvent);
}

void CounterEvents::raise(PipeRatios& ratios, Record record, std::size_t cyclesAt) const
{
    const auto cycles = static_cast<double>(record.u64(cyclesAt));
    if (cycles == 0)
        return;
    for (std::size_t index = 0; index < m_pipes.size(); ++index) {
        if (m_pipes[index])
            ratios.raise(*m_pipes[index], static_cast<double>(record.u64(cyclesAt + 16 + 8 * index)) / cycles);
    }
}

std::optional<TimeRange> readTaskLog(const JobFolder& job, TickClock clock, CaptureBuilder& builder,
                                     const std::function<void(const TaskRun&)>& visit)
{
    struct TaskState {
        std::optional<std::uint64_t> openedAt;
        std::size_t runs = 0;
    };
    std::uint64_t lowest = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t highest = 0;
    for (const JobStream* stream : job.ofKind(StreamKind::TaskLog)) {
        StreamReader reader(*stream, builder);
        tsl::robin_map<std::uint32_t, TaskState> tasks;
        std::optional<unsigned> nextCount;
        const auto read = [&](Record record) {
            const unsigned count = record.u8(0) >> 4U;
            if (nextCount && count != *nextCount)
                reader.report(ProblemKind::LostRecords);
            nextCount = (count + 1) % 16;
            const unsigned type = record.u8(0) & 7U;
            const std::uint64_t tick = record.u64(8);
            if (type > 1)
                return;
            if (!clock.nanos(tick)) {
                reader.report(ProblemKind::BadTimestamp);
                return;
            }
            lowest = std::min(lowest, tick);
            highest = std::max(highest, tick);
            const TaskKey key = TaskKey::of(record.u32(16), record.u16(6));
            TaskState& task = tasks[key.hashed()];
            const bool isStart = type == 0;
            const std::optional<std::uint64_t> opened =
                std::exchange(task.openedAt, isStart ? std::optional(tick) : std::nullopt);
            if (isStart == opened.has_value()) {
                reader.report(ProblemKind::UnpairedRecord);
            } else if (!isStart) {
                if (const auto range = clock.range(*opened, tick))
                    visit({key, task.runs++, *range});
                else
                    reader.report(ProblemKind::BadTimestamp);
            }
        };
        reader.forEachRecord(64, read, isSchedulerRecord);
        if (const auto open =
                std::ranges::count_if(tasks, [](const auto& task) { return task.second.openedAt.has_value(); }))
            reader.report(ProblemKind::UnpairedRecord, open);
    }
    if (lowest > highest)
        return std::nullopt;
    return TimeRange{*clock.nanos(lowest), *clock.nanos(highest)};
}

CoreCounters::CoreCounters(const JobFolder& job, CaptureBuilder& builder)
{
    const SmallJson settings = SmallJson::fromFile(job.path / "sample.json");
    const std::string events = settings.text("/ai_core_profiling_events");
    if (events.empty() || settings.text("/ai_core_profiling_mode") != "task-based")
        return;
    const auto read = [&, counted = CounterEvents(events)](Record record) {
        counted.raise(m_runs[TaskKey::of(record.u32(96), record.u16(6)).hashed()].emplace_back(), record, 16);
    };
    for (const JobStream* stream : job.ofKind(StreamKind::Counters))
        StreamReader(*stream, builder).forEachRecord(128, read, isSchedulerRecord);
}

PipeRatios CoreCounters::of(TaskKey key, std::size_t run) const
{
    const auto found = m_runs.find(key.hashed());
    if (found == m_runs.end() || run >= found->second.size())
        return {};
    return found->second[run];
}

} // namespace npuscope
