#include "replay/replay.h"

#include "base/statistics.h"
#include "replay/build_graph.h"

#include <cassert>
#include <cmath>

namespace npuscope {

namespace {

/// The weight of a dependency that a change has removed.
constexpr Nanos removedBond = -latestTime;

Nanos scaledWeight(Nanos weight, double factor)
{
    // The cap keeps the sum of all weights from overflowing.
    constexpr double heaviest = 1e12;
    return std::llround(
        std::min(static_cast<double>(weight) * factor, std::max(heaviest, static_cast<double>(weight))));
}

} // namespace

bool Replay::isPossible(const DeviceFigures& figures)
{
    constexpr std::size_t mostOpsInStep = 400'000;
    const OpTable& ops = figures.device->ops;
    return figures.has(Capability::IdleCauses) && ops.launch.recorded() && figures.budget &&
           ops.size() / std::max<std::size_t>(1, figures.steps.coveredCount) <= mostOpsInStep;
}

Replay::Replay(FiguresPtr figures, StepChoice choice)
    : m_figures(std::move(figures)), m_window(chooseReplayWindow(*m_figures, choice)),
      m_threads(*m_figures, m_window), m_tasks(findTasks(*m_figures, m_window, m_threads))
{
    constexpr double mostUnknownShare = 0.1;
    const OpTable& ops = m_figures->device->ops;
    m_rows = {ops.firstFrom(m_window.reach.start), ops.firstFrom(m_window.reach.end + 1)};
    m_launched = buildGraph(m_graph, *m_figures, m_window, m_threads, m_tasks);
    if (!m_graph.settle()) {
        m_refusal = Message("replay.cycle");
        return;
    }
    findEndPoints();
    const Point last = lastPoint(m_graph.times());
    m_tail = m_window.range.end - m_graph.timeOf(last);
    m_hostLead = std::max<Nanos>(0, mainWork(Replay::recordedWeights()) - m_window.range.length());
    m_path = findCriticalPath(*m_figures, m_graph, m_tasks, m_window.range, last);

    const Nanos unexplained = m_path[PathPart::Unexplained];
    const Nanos silent = m_path[PathPart::SilentHost];
    if (const double share = shareOf(unexplained + silent, m_window.range.length()); share > mostUnknownShare)
        m_refusal = Message(silent > unexplained ? "replay.silent" : "replay.unexplained", asShare(share, 0));
}

void Replay::findEndPoints()
{
    for (const StreamTask& task : m_tasks.all) {
        if (task.kind != TaskKind::DeviceOp)
            continue;
        m_rows.first = std::min(m_rows.first, task.op);
        const bool isOwn = m_window.isMarked ? launchTimeOfOp(m_figures->device, task.op) < m_window.onHost.end
                                             : task.range.start < m_window.range.end;
        if (isOwn)
            m_ownEnds.push_back(task.end);
        else
            m_laterStarts.push_back(task.start);
        if (m_figures->families[task.op] == Family::Communication)
            m_collectiveEnds.push_back(task.end);
    }
    m_dependencyOfOp.resize(m_rows.second - m_rows.first);
    for (Row index = 0; const Dependency& dependency : m_graph.dependencies()) {
        ++index;
        if (dependency.bond == Bond::Task && m_tasks.all[dependency.owner].kind == TaskKind::DeviceOp)
            m_dependencyOfOp[m_tasks.all[dependency.owner].op - m_rows.first] = index;
    }
}

Point Replay::lastPoint(std::span<const Nanos> times) const
{
    const auto timeOf = [&](Point point) { return times[point]; };
    if (m_ownEnds.empty())
        return m_launched;
    Point onDevice = std::ranges::max(m_ownEnds, {}, timeOf);
    if (!m_laterStarts.empty()) {
        const Point next = std::ranges::min(m_laterStarts, {}, timeOf);
        // A step that was not marked lasts until the first op of the next one.
        if (!m_window.isMarked || times[next] < times[onDevice])
            onDevice = next;
    }
    return m_window.isMarked && times[m_launched] >= times[onDevice] ? m_launched : onDevice;
}

Nanos Replay::mainWork(const Weights& weights) const
{
    Nanos work = 0;
    for (std::size_t index = 0; const Dependency& dependency : m_graph.dependencies()) {
        const TimeRange range = m_graph.rangeOf(dependency);
        if (dependency.bond == Bond::HostWork && dependency.owner == HostThreads::main &&
            range.start >= m_window.onHost.start && range.end <= m_window.onHost.end)
            work += weights[index];
        ++index;
    }
    return work;
}

Weights Replay::recordedWeights() const
{
    Weights weights(m_graph.dependencies().size());
    std::ranges::transform(m_graph.dependencies(), weights.begin(), &Dependency::weight);
    return weights;
}

std::vector<Coverage> Replay::timeInside(std::span<const SliceRef> calls) const
{
    std::vector<std::vector<TimeRange>> ranges(m_threads.count());
    for (const SliceRef call : calls) {
        if (!touches(m_threads.rangeOf(call), m_window.reach))
            continue;
        ranges[m_threads.of(call)].push_back(m_threads.rangeOf(call));
        for (const SliceRef dequeue : m_threads.dequeuesOf(call))
            ranges[m_threads.of(dequeue)].push_back(m_threads.rangeOf(dequeue));
    }
    std::vector<Coverage> inside;
    for (std::vector<TimeRange>& ofThread : ranges) {
        std::ranges::sort(ofThread, {}, &TimeRange::start);
        inside.emplace_back(ofThread);
    }
    return inside;
}

std::vector<SliceRef> Replay::callsFor(std::span<const ScaledOp> changed) const
{
    const OpTable& ops = m_figures->device->ops;
    // A call that also launches other ops keeps its work.
    std::vector<std::pair<SliceRef, bool>> uses;
    for (const StreamTask& task : m_tasks.all) {
        if (task.kind != TaskKind::DeviceOp)
            continue;
        const bool isChanged = std::ranges::binary_search(changed, task.op, {}, &ScaledOp::op);
        for (const SliceRef call :
             {ops.frameworkCall[task.op], ops.launch[task.op], ops.runtimeCall[task.op]}) {
            if (call)
                uses.emplace_back(call, isChanged);
        }
    }
    // Of the uses of one call, those for unchanged ops then come first.
    std::ranges::sort(uses);
    std::vector<SliceRef> calls;
    for (std::size_t index = 0; index < uses.size(); ++index) {
        if (uses[index].second && (index == 0 || uses[index - 1].first != uses[index].first))
            calls.push_back(uses[index].first);
    }
    return calls;
}

void Replay::apply(const Change& change, Weights& weights) const
{
    assert(m_refusal.empty() && weights.size() == m_graph.dependencies().size());
    for (const auto [op, factor] : change.ops) {
        if (op < m_rows.first || op >= m_rows.second || m_dependencyOfOp[op - m_rows.first] == 0)
            continue;
        Nanos& weight = weights[m_dependencyOfOp[op - m_rows.first] - 1];
        weight = scaledWeight(weight, factor);
    }
    if (!change.altersHost())
        return;
    const std::vector<Coverage> inCalls = timeInside(change.calls);
    const std::vector<Coverage> forOps =
        timeInside(change.workForOps == 1 ? std::vector<SliceRef>() : callsFor(change.ops));
    std::vector<std::array<std::size_t, 3>> hints(m_threads.count());
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const Dependency& dependency = m_graph.dependencies()[index];
        const TimeRange range = m_graph.rangeOf(dependency);
        if (dependency.bond == Bond::WakeUp || dependency.bond == Bond::Drain) {
            // A drain ends where its call starts, and a wake-up where its call ends.
            const Nanos inside = dependency.bond == Bond::Drain ? range.end : range.end - 1;
            if (change.dropsWaitsInCalls && inCalls[dependency.owner].within({inside, inside + 1}) > 0)
                weights[index] = removedBond;
        } else if (dependency.bond < Bond::Task && range.length() > 0) {
            // Each thread's dependencies come in order of time.
            auto& [inLoading, inCall, inOp] = hints[dependency.owner];
            const auto shareIn = [&](const Coverage& time, std::size_t& hint) {
                return time.total() == 0 ? 0 : shareOf(time.within(range, hint), range.length());
            };
            const double loading =
                dependency.bond == Bond::HostWork ? shareIn(m_figures->host.loading, inLoading) : 0;
            weights[index] =
                scaledWeight(weights[index],
                             (loading * change.loader + (1 - loading) * change.host) *
                                 (1 + shareIn(inCalls[dependency.owner], inCall) * (change.workInCalls - 1)) *
                                 (1 + shareIn(forOps[dependency.owner], inOp) * (change.workForOps - 1)));
        }
    }
}

Nanos Replay::stepWith(const Weights& weights, bool othersKeepPace) const
{
    assert(m_refusal.empty());
    const Nanos start = m_window.range.start;
    std::vector<Nanos> times(m_graph.times().size());
    std::ranges::transform(m_graph.times(), times.begin(), [&](Nanos time) { return std::min(time, start); });
    if (othersKeepPace) {
        for (const Point end : m_collectiveEnds)
            times[end] = m_graph.timeOf(end);
    }
    for (std::size_t index = 0; const Dependency& dependency : m_graph.dependencies()) {
        const Nanos weight = weights[index++];
        if (m_graph.timeOf(dependency.to) > start && weight != removedBond)
            times[dependency.to] = std::max(times[dependency.to], times[dependency.from] + weight);
    }
    // A host that had run ahead of the device would otherwise look free.
    const Nanos length = std::max(times[lastPoint(times)] + m_tail - start, mainWork(weights) - m_hostLead);
    return std::max<Nanos>(0, length) / m_window.stepCount;
}

Estimating::Estimating(const FiguresPtr& figures, StepChoice choice)
{
    if (!Replay::isPossible(*figures)) {
        estimator = makeSumEstimator(figures);
        return;
    }
    replay = std::make_shared<const Replay>(figures, choice);
    if (replay->refusal().empty())
        estimator = replay;
}

} // namespace npuscope
