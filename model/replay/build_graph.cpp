#include "replay/build_graph.h"

#include "ops/names.h"
#include "replay/blocking_calls.h"

#include <set>

namespace npuscope {

namespace {

class GraphBuilder {
public:
    GraphBuilder(StepGraph& graph, const DeviceFigures& figures, const ReplayWindow& window,
                 const HostThreads& threads, DeviceTasks& tasks)
        : m_graph(graph), m_figures(figures), m_window(window), m_threads(threads), m_tasks(tasks),
          m_blocking(findBlockingCalls(figures, threads, tasks)), m_origin(graph.addPoint(window.reach.start))
    {
    }

    Point build()
    {
        addHostPoints();
        addTasks();
        if (m_figures.device->vendor == Vendor::Ascend)
            linkEventWaits();
        else
            linkStreamWaits();
        for (const auto& [enqueue, dequeue] : m_threads.queue()) {
            if (m_threads.rangeOf(enqueue).start >= m_window.reach.start)
                m_graph.link(startOf(enqueue), startOf(dequeue), Bond::HandOff);
        }
        linkBlockingCalls();
        chainThreads();
        return pointAt(HostThreads::main, m_window.onHost.end);
    }

private:
    /// The instants of one thread, which are points in a row.
    struct Chain {
        std::vector<Nanos> times;
        Point first = 0;
    };

    Nanos clipped(Nanos time) const { return std::clamp(time, m_window.reach.start, m_window.reach.end); }
    Point pointAt(std::uint32_t thread, Nanos time) const
    {
        const Chain& chain = m_chains[thread];
        return chain.first +
               static_cast<Point>(std::ranges::lower_bound(chain.times, clipped(time)) - chain.times.begin());
    }
    Point startOf(SliceRef call) const { return pointAt(m_threads.of(call), m_threads.rangeOf(call).start); }
    Point endOf(SliceRef call) const { return pointAt(m_threads.of(call), m_threads.rangeOf(call).end); }

    void addHostPoints()
    {
        m_chains.resize(m_threads.count());
        const auto addEnds = [&](std::uint32_t thread, TimeRange range) {
            m_chains[thread].times.insert(m_chains[thread].times.end(),
                                          {clipped(range.start), clipped(range.end)});
        };
        const auto addCall = [&](SliceRef call) { addEnds(m_threads.of(call), m_threads.rangeOf(call)); };
        addEnds(HostThreads::main, m_window.onHost);
        for (const SliceRef call : m_threads.calls()) {
            if (m_threads.roleOf(call) != SliceRole::None && m_threads.roleOf(call) != SliceRole::Launch)
                addCall(call);
        }
        for (const auto& [enqueue, dequeue] : m_threads.queue()) {
            addCall(enqueue);
            addCall(dequeue);
        }
        for (const BlockingCall& blocking : m_blocking)
            addCall(blocking.call);
        for (const StreamTask& task : m_tasks.all) {
            if (task.thread)
                m_chains[*task.thread].times.push_back(clipped(task.sent));
        }
        for (Chain& chain : m_chains) {
            std::ranges::sort(chain.times);
            chain.times.erase(std::unique(chain.times.begin(), chain.times.end()), chain.times.end());
            chain.first = static_cast<Point>(m_graph.times().size());
            for (const Nanos time : chain.times)
                m_graph.addPoint(time);
        }
    }

    void addTasks()
    {
        for (const std::vector<Row>& stream : m_tasks.streams) {
            const StreamTask* previous = nullptr;
            for (const Row index : stream) {
                StreamTask& task = m_tasks.all[index];
                task.start = m_graph.addPoint(task.range.start);
                task.end = m_graph.addPoint(task.range.end);
                m_graph.link(task.start, task.end, task.kind == TaskKind::EventWait ? Bond::Event : Bond::Task,
                             index);
                if (task.thread || !previous)
                    m_graph.link(task.thread ? pointAt(*task.thread, task.sent) : m_origin, task.start,
                                 Bond::Launch);
                if (previous)
                    m_graph.link(previous->end, task.start, Bond::Stream);
                previous = &task;
            }
        }
    }

    /// Ascend's events have no id. A wait is for the record on another stream that ended last by its own end,
    /// among those that were not called after it.
    void linkEventWaits()
    {
        constexpr std::ptrdiff_t mostLookedAt = 200;
        std::vector<const StreamTask*> records;
        for (const StreamTask& task : m_tasks.all) {
            if (task.kind == TaskKind::EventRecord)
                records.push_back(&task);
        }
        const auto endOfTask = [](const StreamTask* task) { return task->range.end; };
        std::ranges::stable_sort(records, {}, endOfTask);
        for (const StreamTask& wait : m_tasks.all) {
            if (wait.kind != TaskKind::EventWait)
                continue;
            const auto latest =
                std::make_reverse_iterator(std::ranges::upper_bound(records, wait.range.end, {}, endOfTask));
            const auto end = latest + std::min(mostLookedAt, records.rend() - latest);
            const auto record = std::find_if(latest, end, [&](const StreamTask* each) {
                return each->stream != wait.stream && (!each->call || !wait.call || each->sent <= wait.sent);
            });
            if (record != end)
                m_graph.link((*record)->end, wait.end, Bond::Event);
        }
    }

    /// A GPU's trace has only the host's call to wait, with no stream. Without such a call, a task still waited
    /// for another stream if it starts late and right after that one's task.
    void linkStreamWaits()
    {
        const Capture& capture = *m_figures.device.capture;
        auto isWaitCall = namesWith(NameTrait::StreamWaitCall, capture.strings);
        std::vector<Nanos> waitCalls;
        for (const SliceRef call : m_threads.calls()) {
            if (isWaitCall(capture.nameOf(call)))
                waitCalls.push_back(m_threads.rangeOf(call).start);
        }
        std::ranges::sort(waitCalls);
        std::vector<const StreamTask*> previous(m_tasks.streams.size());
        for (const StreamTask& task : m_tasks.all) {
            const StreamTask* before = std::exchange(previous[task.stream], &task);
            const auto afterWait = std::ranges::lower_bound(waitCalls, task.sent);
            const bool followsWaitCall =
                afterWait != waitCalls.begin() && (!before || *std::prev(afterWait) >= before->sent);
            const Nanos ready =
                std::max({task.sent, before ? before->range.end : task.sent, m_window.reach.start});
            const bool isLate = task.range.start - ready > StepGraph::leastUnexplained;
            if (!followsWaitCall && !isLate)
                continue;
            // The tasks of one graph are sent together.
            for (const StreamTask* other : m_tasks.lastOfEachStream(
                     followsWaitCall ? *std::prev(afterWait) : task.sent + 1, task.range.start)) {
                if (other->stream != task.stream && other->range.start < task.range.start &&
                    (followsWaitCall || task.range.start - other->range.end <= StepGraph::leastUnexplained))
                    m_graph.link(other->end, task.start, Bond::Event);
            }
        }
    }

    /// torch_npu empties its queue before it synchronizes.
    void linkDrain(SliceRef call)
    {
        const Nanos start = m_threads.rangeOf(call).start;
        const std::span<const QueueEntry> queue = m_threads.queue();
        const auto after = std::ranges::partition_point(
            queue, [&](const QueueEntry& entry) { return m_threads.rangeOf(entry.dequeue).end <= start; });
        if (after == queue.begin() || m_threads.of(std::prev(after)->dequeue) == m_threads.of(call))
            return;
        const Point emptied = endOf(std::prev(after)->dequeue);
        const Point point = startOf(call);
        m_graph.link(emptied, point, Bond::Drain, m_threads.of(call));
        // If the queue emptied just before the call, the thread was waiting for that and not working.
        if (point > m_chains[m_threads.of(call)].first && m_graph.timeOf(emptied) > m_graph.timeOf(point - 1) &&
            start - m_graph.timeOf(emptied) <= 2 * StepGraph::leastUnexplained)
            m_endsWaiting.insert(point);
    }

    void linkBlockingCalls()
    {
        for (const BlockingCall& blocking : m_blocking) {
            const Point end = endOf(blocking.call);
            if (end == startOf(blocking.call))
                continue;
            m_endsWaiting.insert(end);
            // The end of a call that outlasts the reach is no real instant.
            if (m_threads.rangeOf(blocking.call).end > m_window.reach.end)
                continue;
            for (const StreamTask* task : blocking.awaited)
                m_graph.link(blocking.awaitsStart ? task->start : task->end, end, Bond::WakeUp,
                             m_threads.of(blocking.call));
            if (blocking.drainsQueue)
                linkDrain(blocking.call);
        }
    }

    void chainThreads()
    {
        for (std::uint32_t thread = 0; thread < m_chains.size(); ++thread) {
            const Chain& chain = m_chains[thread];
            const Coverage& dequeuing = m_threads.dequeuing(thread);
            std::size_t hint = 0;
            for (Point index = 0; index < chain.times.size(); ++index) {
                const Point point = chain.first + index;
                const Point before = index == 0 ? m_origin : point - 1;
                Bond bond = Bond::HostWork;
                if (m_endsWaiting.contains(point))
                    bond = Bond::OwnTime;
                else if (dequeuing.within({m_graph.timeOf(before), chain.times[index]}, hint) > 0)
                    bond = Bond::QueueWork;
                else if (dequeuing.total() > 0)
                    bond = Bond::DequeueOrder;
                m_graph.link(before, point, bond, thread);
            }
        }
    }

    StepGraph& m_graph;
    const DeviceFigures& m_figures;
    const ReplayWindow& m_window;
    const HostThreads& m_threads;
    DeviceTasks& m_tasks;
    const std::vector<BlockingCall> m_blocking;
    /// The start of the reach, which all points follow.
    const Point m_origin;
    std::vector<Chain> m_chains;
    /// The points before which their thread waited.
    std::set<Point> m_endsWaiting;
};

} // namespace

Point buildGraph(StepGraph& graph, const DeviceFigures& figures, const ReplayWindow& window,
                 const HostThreads& threads, DeviceTasks& tasks)
{
    return GraphBuilder(graph, figures, window, threads, tasks).build();
}

} // namespace npuscope
