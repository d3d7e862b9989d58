#include "replay/tasks.h"

#include "base/statistics.h"
#include "ops/names.h"

#include <map>
#include <ranges>
#include <set>

namespace npuscope {

namespace {

using StreamNumbers = std::map<std::string_view, std::uint32_t>;

std::uint32_t numberOfStream(StreamNumbers& numbers, std::string_view name)
{
    return numbers.try_emplace(name, numbers.size()).first->second;
}

void addOpTasks(std::vector<StreamTask>& tasks, StreamNumbers& numbers, const DeviceRef& device,
                TimeRange reach)
{
    const OpTable& ops = device->ops;
    for (Row op = 0, end = ops.firstFrom(reach.end + 1); op < end; ++op) {
        if (ops.range(op).end < reach.start)
            continue;
        const std::string_view stream = device.text(ops.stream[op]);
        tasks.push_back({.range = ops.range(op),
                         .op = op,
                         .stream = numberOfStream(numbers, stream.empty() ? keyOf(ops.unit[op]) : stream),
                         .call = ops.senderOf(op)});
    }
}

/// Ascend draws events and copies on its streams. The pieces of collectives and the control tasks are left out.
void addDrawnTasks(std::vector<StreamTask>& tasks, StreamNumbers& numbers, const DeviceRef& device,
                   TimeRange reach)
{
    PerString kindOf(device.capture->strings, [](std::string_view name) {
        if (nameHas(NameTrait::EventRecordTask, name))
            return TaskKind::EventRecord;
        if (nameHas(NameTrait::EventWaitTask, name))
            return TaskKind::EventWait;
        return nameHas(NameTrait::CopyTask, name) ? TaskKind::Copy : TaskKind::DeviceOp;
    });
    for (const Track& track : device.capture->tracks) {
        const SliceTable& slices = track.slices;
        if (track.device != device->id)
            continue;
        for (Row row = 0; row < slices.size() && slices.start[row] <= reach.end; ++row) {
            if (slices.range(row).end >= reach.start && kindOf(slices.name[row]) != TaskKind::DeviceOp)
                tasks.push_back({.range = slices.range(row),
                                 .kind = kindOf(slices.name[row]),
                                 .stream = numberOfStream(numbers, track.name),
                                 .call = slices.sentBy[row]});
        }
    }
}

/// Ascend lists a group's collectives on a lane of their own. They really run on a stream that has no ops, and
/// that records an event right after each of them.
void moveCollectivesToStreams(std::vector<StreamTask>& tasks, const OpTable& ops)
{
    constexpr Nanos longestRecordDelay = 100'000;
    std::set<std::uint32_t> withOps;
    std::set<std::uint32_t> withRecords;
    std::vector<const StreamTask*> records;
    for (const StreamTask& task : tasks) {
        if (task.kind == TaskKind::DeviceOp && ops.unit[task.op] != Unit::Communication &&
            ops.unit[task.op] != Unit::AiCpu)
            withOps.insert(task.stream);
        if (task.kind == TaskKind::EventRecord) {
            withRecords.insert(task.stream);
            records.push_back(&task);
        }
    }
    std::erase_if(records, [&](const StreamTask* record) { return withOps.contains(record->stream); });
    const auto isOnOwnLane = [&](const StreamTask& task) {
        return task.kind == TaskKind::DeviceOp && ops.unit[task.op] == Unit::Communication &&
               !withRecords.contains(task.stream);
    };
    std::map<std::uint32_t, std::map<std::uint32_t, int>> votes;
    for (const StreamTask& task : tasks) {
        const auto record = std::ranges::lower_bound(records, task.range.end, {},
                                                     [](const StreamTask* each) { return each->range.start; });
        if (isOnOwnLane(task) && record != records.end() &&
            (*record)->range.start - task.range.end <= longestRecordDelay)
            ++votes[task.stream][(*record)->stream];
    }
    for (StreamTask& task : tasks) {
        if (const auto found = votes.find(task.stream); found != votes.end() && isOnOwnLane(task))
            task.stream = largestEntry(found->second).first;
    }
}

/// Where the runtime's calls were not recorded, a task is sent by a dequeue of what its framework op enqueued.
SliceRef sendingCallOf(const StreamTask& task, const HostThreads& threads)
{
    SliceRef call = task.call;
    for (const SliceRef dequeue : threads.dequeuesOf(task.call)) {
        if (threads.rangeOf(dequeue).start <= task.range.start)
            call = dequeue;
    }
    return call;
}

void findSending(std::vector<StreamTask>& tasks, const Capture& capture, const HostThreads& threads,
                 TimeRange reach)
{
    auto launchesGraph = namesWith(NameTrait::GraphLaunch, capture.strings);
    std::map<SliceRef, Nanos> sentByGraph;
    for (StreamTask& task : tasks) {
        if (!task.call)
            continue;
        task.call = sendingCallOf(task, threads);
        const TimeRange call = threads.rangeOf(task.call);
        task.sent = std::clamp(task.range.start, call.start, call.end);
        // The tasks of a graph are all sent when the first one is.
        if (launchesGraph(capture.nameOf(task.call)))
            task.sent = sentByGraph.try_emplace(task.call, task.sent).first->second;
        if (task.sent >= reach.start)
            task.thread = threads.of(task.call);
    }
}

/// An Ascend task with no link was sent by the last dequeue before both its own start and the sending of its
/// stream's next task.
void guessSending(DeviceTasks& tasks, const HostThreads& threads, TimeRange reach)
{
    for (const std::vector<Row>& stream : tasks.streams) {
        Nanos nextSent = latestTime;
        for (const Row index : std::views::reverse(stream)) {
            StreamTask& task = tasks.all[index];
            if (!task.call) {
                const Nanos latest = std::min(task.range.start, nextSent);
                const auto after =
                    std::ranges::upper_bound(threads.queue(), latest, {}, [&](const QueueEntry& entry) {
                        return threads.rangeOf(entry.dequeue).start;
                    });
                if (after == threads.queue().begin())
                    continue;
                const SliceRef dequeue = std::prev(after)->dequeue;
                task.sent = std::max(reach.start, std::min(latest, threads.rangeOf(dequeue).end));
                task.thread = threads.of(dequeue);
            }
            nextSent = task.sent;
        }
    }
}

} // namespace

std::vector<const StreamTask*> DeviceTasks::lastOfEachStream(Nanos sentBefore, Nanos overBy) const
{
    constexpr std::size_t mostStreams = 32;
    std::vector<const StreamTask*> last;
    if (streams.size() <= mostStreams) {
        for (const std::vector<Row>& stream : streams) {
            const auto after = std::ranges::partition_point(stream, [&](Row index) {
                return all[index].sent < sentBefore && all[index].range.end <= overBy;
            });
            if (after != stream.begin())
                last.push_back(&all[*std::prev(after)]);
        }
        return last;
    }
    const auto after =
        std::ranges::upper_bound(byEnd, overBy, {}, [this](Row index) { return all[index].range.end; });
    for (const Row index :
         std::ranges::subrange(byEnd.begin(), after) | std::views::reverse | std::views::take(mostStreams)) {
        if (all[index].sent < sentBefore &&
            std::ranges::count(last, all[index].stream, &StreamTask::stream) == 0)
            last.push_back(&all[index]);
    }
    return last;
}

DeviceTasks findTasks(const DeviceFigures& figures, const ReplayWindow& window, const HostThreads& threads)
{
    const DeviceRef& device = figures.device;
    const bool isAscend = device->vendor == Vendor::Ascend;
    DeviceTasks tasks;
    StreamNumbers numbers;
    addOpTasks(tasks.all, numbers, device, window.reach);
    if (isAscend)
        addDrawnTasks(tasks.all, numbers, device, window.reach);
    std::ranges::stable_sort(
        tasks.all, {}, [](const StreamTask& task) { return std::pair(task.range.start, task.range.end); });
    moveCollectivesToStreams(tasks.all, device->ops);
    tasks.streams.resize(numbers.size());
    for (Row index = 0; index < tasks.all.size(); ++index)
        tasks.streams[tasks.all[index].stream].push_back(index);
    tasks.byEnd = allRows(tasks.all.size());
    sortMostlySortedBy(tasks.byEnd, [&](Row index) { return tasks.all[index].range.end; });
    findSending(tasks.all, *device.capture, threads, window.reach);
    if (isAscend)
        guessSending(tasks, threads, window.reach);
    return tasks;
}

} // namespace npuscope
