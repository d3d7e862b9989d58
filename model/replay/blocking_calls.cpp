#include "replay/blocking_calls.h"

#include "ops/names.h"

namespace npuscope {

namespace {

/// The clocks of host and device may disagree by this much.
constexpr Nanos clockSlack = 5000;
/// A copy or a launch that returns sooner than this did not block.
constexpr Nanos shortestBlock = 50'000;
/// A GPU's driver blocks a launch once about this many tasks are pending.
constexpr std::ptrdiff_t fullDriverQueue = 500;

/// Keeps the task that ended last, if it did so from `earliest` on.
std::vector<const StreamTask*> onlyLatest(const std::vector<const StreamTask*>& tasks, Nanos earliest)
{
    const auto latest =
        std::ranges::max_element(tasks, {}, [](const StreamTask* task) { return task->range.end; });
    if (latest == tasks.end() || (*latest)->range.end < earliest)
        return {};
    return {*latest};
}

void addSynchronizes(std::vector<BlockingCall>& found, const HostThreads& threads, const DeviceTasks& tasks)
{
    for (const SliceRef call : threads.calls()) {
        if (threads.roleOf(call) != SliceRole::Synchronize)
            continue;
        const TimeRange range = threads.rangeOf(call);
        std::vector<const StreamTask*> awaited =
            tasks.lastOfEachStream(range.start + 1, range.end + clockSlack);
        if (nameHas(NameTrait::EventSynchronize, threads.nameOf(call)))
            awaited = onlyLatest(awaited, range.start);
        found.push_back({.call = call, .awaited = std::move(awaited), .drainsQueue = true});
    }
}

/// Where no synchronize was recorded, an op that may wait did so if a task ended inside it and none runs at its
/// end.
void addWaitingOps(std::vector<BlockingCall>& found, const DeviceFigures& figures, const HostThreads& threads,
                   const DeviceTasks& tasks)
{
    const Capture& capture = *figures.device.capture;
    auto mayWait = namesWith(NameTrait::MayWaitCall, capture.strings);
    Coverage running;
    for (const StreamTask& task : tasks.all)
        running.add(task.range);
    Nanos blockedUntil = -latestTime;
    for (const SliceRef call : threads.calls()) {
        const TimeRange range = threads.rangeOf(call);
        if (call.track != figures.host.mainThread || range.start < blockedUntil ||
            !mayWait(capture.nameOf(call)) || running.within({range.end, range.end + 1}) > 0)
            continue;
        std::vector<const StreamTask*> awaited = tasks.lastOfEachStream(range.end, range.end);
        if (onlyLatest(awaited, range.start).empty())
            continue;
        found.push_back({call, std::move(awaited)});
        blockedUntil = range.end;
    }
}

void addBlockingLaunches(std::vector<BlockingCall>& found, const OpTable& ops, const HostThreads& threads,
                         DeviceTasks& tasks)
{
    std::vector<Nanos> sendings;
    std::vector<Nanos> ends;
    for (const StreamTask& task : tasks.all) {
        sendings.push_back(task.sent);
        ends.push_back(task.range.end);
    }
    std::ranges::sort(sendings);
    std::ranges::sort(ends);
    const auto pendingAt = [&](Nanos time) {
        return (std::ranges::lower_bound(sendings, time) - sendings.begin()) -
               (std::ranges::lower_bound(ends, time) - ends.begin());
    };
    for (StreamTask& task : tasks.all) {
        if (!task.thread)
            continue;
        const TimeRange call = threads.rangeOf(task.call);
        if (call.length() <= shortestBlock)
            continue;
        BlockingCall blocking{task.call};
        if (ops.unit[task.op] == Unit::Memory && call.contains(task.range.start) &&
            nameHas(NameTrait::HostCopy, threads.nameOf(task.call))) {
            blocking.awaited = {&task};
            blocking.awaitsStart = task.range.end > call.end + clockSlack;
        } else if (pendingAt(call.start) >= fullDriverQueue) {
            blocking.awaited = onlyLatest(tasks.lastOfEachStream(call.start, call.end), call.start);
        }
        if (blocking.awaited.empty())
            continue;
        // With nothing pending, the time before a copy starts is the host's own work of staging pageable
        // memory.
        if (pendingAt(call.start) > 0)
            task.sent = call.start;
        if (found.empty() || found.back().call != task.call)
            found.push_back(std::move(blocking));
    }
}

} // namespace

std::vector<BlockingCall> findBlockingCalls(const DeviceFigures& figures, const HostThreads& threads,
                                            DeviceTasks& tasks)
{
    std::vector<BlockingCall> found;
    if (figures.device->vendor == Vendor::Gpu)
        addBlockingLaunches(found, figures.device->ops, threads, tasks);
    else if (!figures.host.has(SliceRole::Synchronize) && !figures.device->ops.runtimeCall.recorded())
        addWaitingOps(found, figures, threads, tasks);
    addSynchronizes(found, threads, tasks);
    return found;
}

} // namespace npuscope
