#include "store/edges.h"

#include "store/capture.h"

#include <cassert>

namespace npuscope {

namespace {

EdgeKind kindOfFlow(const SliceTable& sources, Row from, const SliceTable& targets, Row to)
{
    if (sources.role[from] == SliceRole::Enqueue)
        return EdgeKind::Queue;
    // Asking for an earlier start keeps damaged flows from making a cycle of forward ops.
    const std::optional<Row> node = targets.innermostWith(SliceRole::Backward, to);
    if (node && sources.start[from] < targets.start[*node])
        return EdgeKind::BackwardOf;
    return EdgeKind::Flow;
}

std::optional<Edge> edgeOfFlow(const Capture& capture, const Flow& flow)
{
    const SliceTable& sources = capture.tracks[flow.fromTrack].slices;
    const SliceTable& targets = capture.tracks[flow.toTrack].slices;
    const std::optional<Row> from = sources.innermostAt(flow.from);
    const std::optional<Row> to = targets.innermostAt(flow.to);
    if (!from || !to)
        return std::nullopt;
    return Edge{kindOfFlow(sources, *from, targets, *to), EventId::ofSlice({flow.fromTrack, *from}),
                EventId::ofSlice({flow.toTrack, *to})};
}

std::vector<Edge> resolveFlows(const Capture& capture)
{
    std::vector<Edge> edges;
    edges.reserve(capture.flows.size());
    for (const Flow& flow : capture.flows) {
        if (const std::optional<Edge> edge = edgeOfFlow(capture, flow))
            edges.push_back(*edge);
    }
    return edges;
}

std::vector<Edge> resolveLaunches(const Capture& capture)
{
    std::vector<Edge> edges;
    for (const Device& device : capture.devices) {
        const auto add = [&](EdgeKind kind, const OptionalColumn<SliceRef>& calls) {
            for (Row op = 0, timed = device.ops.timedCount(); op < timed; ++op) {
                if (calls[op])
                    appendTo(edges, {kind, EventId::ofSlice(calls[op]), EventId::ofOp(device.id, op)});
            }
        };
        add(EdgeKind::Launch, device.ops.launch);
        add(EdgeKind::RuntimeCall, device.ops.runtimeCall);
    }
    for (std::uint32_t track = 0; track < capture.tracks.size(); ++track) {
        const std::vector<SliceRef>& calls = capture.tracks[track].slices.sentBy.values();
        for (Row task = 0; task < calls.size(); ++task) {
            if (calls[task])
                appendTo(edges, {EdgeKind::UncountedTask, EventId::ofSlice(calls[task]),
                                 EventId::ofSlice({track, task})});
        }
    }
    return edges;
}

} // namespace

SliceRef EventId::asSlice() const
{
    assert(!isOp);
    return {static_cast<std::uint32_t>(owner), row};
}

EdgeTable::EdgeTable(std::vector<Edge> edges) : m_edges(std::move(edges)), m_byTarget(allRows(m_edges.size()))
{
    sortMostlySortedBy(m_edges, &Edge::from);
    sortMostlySortedBy(m_byTarget, [this](Row edge) { return m_edges[edge].to; });
}

std::span<const Edge> EdgeTable::leaving(EventId first, EventId end) const
{
    assert(first <= end);
    return {std::ranges::lower_bound(m_edges, first, {}, &Edge::from),
            std::ranges::lower_bound(m_edges, end, {}, &Edge::from)};
}

const Edge* EdgeTable::firstArriving(EventId first, EventId end) const
{
    const auto found =
        std::ranges::lower_bound(m_byTarget, first, {}, [this](Row edge) { return m_edges[edge].to; });
    if (found == m_byTarget.end() || m_edges[*found].to >= end)
        return nullptr;
    return &m_edges[*found];
}

const EdgeTable& EdgeCache::get(const Capture& capture, std::vector<Edge> (*resolve)(const Capture&)) const
{
    const std::scoped_lock lock(m_mutex);
    if (!m_table)
        m_table.emplace(resolve(capture));
    return *m_table;
}

const EdgeTable& launchEdgesOf(const Capture& capture)
{
    return capture.launchEdges.get(capture, resolveLaunches);
}

const EdgeTable& flowEdgesOf(const Capture& capture)
{
    return capture.flowEdges.get(capture, resolveFlows);
}

std::vector<Edge> queueEdgesOf(const Capture& capture, TimeRange range)
{
    constexpr Nanos longestDequeue = 1'000'000'000;
    std::vector<Edge> edges;
    for (const Flow& flow : capture.flows) {
        if (flow.to > range.end || flow.to < range.start - longestDequeue ||
            capture.tracks[flow.toTrack].device)
            continue;
        if (const std::optional<Edge> edge = edgeOfFlow(capture, flow);
            edge && edge->kind == EdgeKind::Queue && capture.rangeOf(edge->to.asSlice()).end >= range.start)
            edges.push_back(*edge);
    }
    return edges;
}

SliceRef forwardOpOf(const Capture& capture, SliceRef node)
{
    const SliceTable& slices = capture.tracks[node.track].slices;
    assert(slices.role[node.row] == SliceRole::Backward);
    const Edge* edge = flowEdgesOf(capture).firstArriving(
        EventId::ofSlice(node), EventId::ofSlice({node.track, slices.firstAfter(node.row)}));
    // A node may run a backward pass of its own, whose edges belong to the inner nodes.
    if (!edge || edge->kind != EdgeKind::BackwardOf ||
        slices.innermostWith(SliceRole::Backward, edge->to.row) != node.row)
        return {};
    return edge->from.asSlice();
}

} // namespace npuscope
