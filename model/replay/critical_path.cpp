#include "replay/critical_path.h"

#include <ranges>

namespace npuscope {

namespace {

/// Builds a path from its end to its start.
class PathWalker {
public:
    PathWalker(const DeviceFigures& figures, const StepGraph& graph, const DeviceTasks& tasks, TimeRange window)
        : m_figures(figures), m_graph(graph), m_tasks(tasks), m_left(window)
    {
    }

    CriticalPath walkFrom(Point last) &&
    {
        reachBack(m_graph.timeOf(last), {.part = PathPart::Delays});
        for (const Dependency* step = m_graph.bindingOf(last); step && m_left.length() > 0;
             step = m_graph.bindingOf(step->from))
            follow(*step);
        reachBack(m_left.start, {.part = PathPart::Unexplained});
        std::ranges::reverse(m_path.pieces);
        return std::move(m_path);
    }

private:
    /// Gives the time from `time` to the pieces so far to one more piece. A negative delay gives none.
    void reachBack(Nanos time, PathPiece piece)
    {
        piece.range = {std::max(time, m_left.start), m_left.end};
        if (piece.range.length() <= 0)
            return;
        m_left.end = piece.range.start;
        m_path.parts[static_cast<std::size_t>(piece.part)] += piece.range.length();
        m_path.pieces.push_back(piece);
    }

    void followHost(TimeRange range, std::uint32_t thread)
    {
        constexpr Nanos longestSilence = 5'000'000;
        const Coverage& loading = m_figures.host.loading;
        const bool isSilent = range.length() - loading.within(range) > longestSilence;
        const PathPiece work{.part = isSilent ? PathPart::SilentHost : PathPart::Host, .thread = thread};
        for (const TimeRange load : std::views::reverse(loading.piecesIn(range))) {
            reachBack(load.end, work);
            reachBack(std::max(load.start, range.start), {.part = PathPart::Loader, .thread = thread});
        }
        reachBack(range.start, work);
    }

    PathPiece pieceOf(const StreamTask& task) const
    {
        if (task.kind != TaskKind::DeviceOp)
            return {.part = task.kind == TaskKind::Copy ? PathPart::Copies : PathPart::Delays};
        if (m_figures.families[task.op] == Family::Communication)
            return {.part = PathPart::Collectives, .op = task.op};
        const bool isCopy = m_figures.device->ops.unit[task.op] == Unit::Memory;
        return {.part = isCopy ? PathPart::Copies : PathPart::Ops, .op = task.op};
    }

    void follow(const Dependency& step)
    {
        const TimeRange range = m_graph.rangeOf(step);
        switch (step.bond) {
        case Bond::HostWork: followHost(range, step.owner); break;
        case Bond::QueueWork: reachBack(range.start, {.part = PathPart::Queue, .thread = step.owner}); break;
        case Bond::Task: reachBack(range.start, pieceOf(m_tasks.all[step.owner])); break;
        default:
            if (const Nanos usual = m_graph.usualWeightOf(step);
                range.length() - usual > StepGraph::leastUnexplained)
                reachBack(range.start + std::max<Nanos>(usual, 0), {.part = PathPart::Unexplained});
            reachBack(range.start, {.part = PathPart::Delays});
        }
    }

    const DeviceFigures& m_figures;
    const StepGraph& m_graph;
    const DeviceTasks& m_tasks;
    /// The part of the window that has no piece yet.
    TimeRange m_left;
    CriticalPath m_path;
};

} // namespace

std::string_view keyOf(PathPart part)
{
    constexpr std::array<std::string_view, allPathParts.size()> keys{
        "host", "loader", "queue", "ops", "copies", "collectives", "delays", "unexplained", "silent_host"};
    return keys[static_cast<std::size_t>(part)];
}

CriticalPath findCriticalPath(const DeviceFigures& figures, const StepGraph& graph, const DeviceTasks& tasks,
                              TimeRange window, Point last)
{
    return PathWalker(figures, graph, tasks, window).walkFrom(last);
}

} // namespace npuscope
