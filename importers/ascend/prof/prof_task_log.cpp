#include "ascend/prof/prof_task_log.h"

#include "ascend/job/job_task_log.h"
#include "io/small_json.h"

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
};

/// By `TaskKey::hashed`, with the key.
using SpansByTask = NumberMap<std::pair<TaskKey, std::vector<TickSpan>>>;

void pairStarsRecords(StreamReader reader, bool expanded, SpansByTask& tasks, SpansByTask& subTasks)
{
    enum Kind : std::uint8_t { Start = 0, End = 1, SubStart = 34, SubEnd = 35 };
    NumberMap<std::uint64_t> open;
    const auto read = [&](Record record) {
        const unsigned kind = record.u16(0) & 63U;
        const bool isSub = kind == SubStart || kind == SubEnd;
        if (kind != Start && kind != End && !isSub)
            return;
        const TaskKey key = starsKey(record, expanded, record.u16(0) >> 10U);
        const std::uint64_t id = (isSub ? std::uint64_t{record.u16(18)} + 1 : 0) << 32 | key.hashed();
        if (kind == Start || kind == SubStart) {
            if (!open.insert_or_assign(id, record.u64(8)).second)
                reader.report(ProblemKind::UnpairedRecord);
        } else if (const auto start = open.find(id); start != open.end()) {
            auto& [ownKey, spans] = (isSub ? subTasks : tasks)[key.hashed()];
            ownKey = key;
            spans.push_back({start->second, record.u64(8)});
            open.erase(start);
        } else {
            reader.report(ProblemKind::UnpairedRecord);
        }
    };
    reader.forEachRecord(64, read, isSchedulerRecord);
    if (!open.empty())
        reader.report(ProblemKind::UnpairedRecord, open.size());
}

NumberMap<std::vector<PipeRatios>> readFftsCounters(const Path& device, const Folder& data, bool expanded,
                                                    CaptureBuilder& builder, Progress& progress)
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
        (onCube ? cube : vector).raise(runs[starsKey(record, expanded, 0).hashed()].emplace_back(), record, 32);
    };
    for (const JobStream& stream : findProfStreams(data, "ffts_profile.data"))
        StreamReader(stream, builder, progress).forEachRecord(128, read);
    return runs;
}

} // namespace

std::vector<LoggedTask> readStarsLog(const Path& device, bool expandedStreams, const AnchoredClock& clock,
                                     CaptureBuilder& builder, Progress& progress)
{
    const Folder data = listFolder(device / "data");
    SpansByTask tasks;
    SpansByTask subTasks;
    std::string file;
    for (const JobStream& stream : findProfStreams(data, "stars_soc.data")) {
        pairStarsRecords(StreamReader(stream, builder, progress), expandedStreams, tasks, subTasks);
        file = stream.file();
    }
    auto counters = readFftsCounters(device, data, expandedStreams, builder, progress);

    std::vector<LoggedTask> logged;
    for (const auto& [hash, task] : tasks) {
        const std::vector<TickSpan>& runs = task.second;
        const std::vector<PipeRatios> pipes = std::move(counters[hash]);
        std::vector<TickSpan> parts = std::move(subTasks[hash].second);
        std::ranges::stable_sort(parts, {}, &TickSpan::from);
        for (std::size_t run = 0; run < runs.size(); ++run) {
            const auto first = std::ranges::lower_bound(parts, runs[run].from, {}, &TickSpan::from);
            const auto last =
                std::upper_bound(first, parts.end(), runs[run].to,
                                 [](std::uint64_t tick, TickSpan part) { return tick < part.from; });
            for (const TickSpan span :
                 first == last ? std::span(&runs[run], 1) : std::span<const TickSpan>(first, last)) {
                if (const auto range = clock.range(span.from, span.to))
                    logged.push_back({task.first, run, *range, run < pipes.size() ? pipes[run] : PipeRatios()});
                else
                    builder.report({ProblemKind::BadTimestamp, file});
            }
        }
    }
    std::ranges::sort(logged, {}, [](const LoggedTask& each) {
        return std::tuple(each.range.start, each.key.stream, each.key.task, each.range.end);
    });
    return logged;
}

} // namespace npuscope
