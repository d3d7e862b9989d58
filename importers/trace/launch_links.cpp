#include "trace/launch_links.h"

namespace npuscope {

std::span<const Row> EnclosingSlices::at(Nanos time)
{
    constexpr std::size_t atEachEnd = 64;
    const auto isOver = [&](Row row) { return m_slices.range(row).end <= time && m_slices.start[row] != time; };
    while (m_open.size() > m_firstOpen && isOver(m_open.back()))
        m_open.pop_back();
    while (m_open.size() > m_firstOpen && isOver(m_open[m_firstOpen]))
        ++m_firstOpen;
    for (; m_next < m_slices.size() && m_slices.start[m_next] <= time; ++m_next) {
        if (!isOver(m_next))
            appendTo(m_open, m_next);
    }
    const std::span<const Row> all = std::span(m_open).subspan(m_firstOpen);
    if (all.size() <= 2 * atEachEnd) {
        std::erase_if(m_open, isOver);
        m_firstOpen = 0;
        return m_open;
    }
    m_ends.clear();
    std::ranges::remove_copy_if(all.first(atEachEnd), std::back_inserter(m_ends), isOver);
    std::ranges::remove_copy_if(all.last(atEachEnd), std::back_inserter(m_ends), isOver);
    return m_ends;
}

void forEachEnclosing(const TraceTracks& tracks, std::span<const std::pair<std::uint32_t, Nanos>> moments,
                      const std::function<void(std::size_t, std::span<const Row>)>& visit)
{
    std::vector<Row> order = allRows(moments.size());
    sortMostlySortedBy(order, [&](Row index) { return moments[index]; });
    for (auto next = order.begin(); next != order.end();) {
        const std::uint32_t lane = moments[*next].first;
        EnclosingSlices enclosing(tracks.trace().lanes[lane].slices);
        for (; next != order.end() && moments[*next].first == lane; ++next) {
            tracks.builder().stopIfCancelled();
            visit(*next, enclosing.at(moments[*next].second));
        }
    }
}

void linkRuntimeCalls(TraceTracks& tracks, std::span<const Launch> launches)
{
    std::vector<std::pair<std::uint32_t, Nanos>> moments;
    moments.reserve(launches.size());
    for (const Launch& launch : launches)
        moments.emplace_back(launch.lane, launch.time);
    forEachEnclosing(tracks, moments, [&](std::size_t index, std::span<const Row> rows) {
        const Launch& launch = launches[index];
        if (!rows.empty())
            launch.ops->runtimeCall.set(launch.op, tracks.refTo(launch.lane, rows.back()));
    });
}

void promoteRuntimeCall(OpTable& ops, Row op)
{
    if (!ops.launch[op]) {
        ops.launch.set(op, ops.runtimeCall[op]);
        ops.runtimeCall.set(op, {});
    }
}

CallIndex::CallIndex(const RawTrace& trace, const std::function<bool(std::uint32_t, Row)>& isCall)
{
    for (std::uint32_t index = 0; index < trace.lanes.size(); ++index) {
        const RawLane& lane = trace.lanes[index];
        if (!lane.link.recorded() || lane.untimed)
            continue;
        for (Row row = 0; row < lane.slices.size(); ++row) {
            if (lane.link[row] != 0 && isCall(index, row))
                appendTo(m_calls, {lane.link[row], index, row});
        }
    }
    sortMostlySortedBy(m_calls, &Call::link);
}

std::optional<std::pair<std::uint32_t, Row>> CallIndex::find(std::uint64_t link)
{
    m_lastFound = lowerBoundNear(m_calls, m_lastFound, link, &Call::link);
    if (m_lastFound == m_calls.size() || m_calls[m_lastFound].link != link)
        return std::nullopt;
    return std::pair(m_calls[m_lastFound].lane, m_calls[m_lastFound].row);
}

OptionalColumn<SliceRef> findNumberedLaunches(OpTable& ops, std::span<const std::uint64_t> links,
                                              CallIndex& calls, const TraceTracks& tracks,
                                              std::vector<Launch>& launches)
{
    OptionalColumn<SliceRef> column;
    column.values().reserve(links.size());
    if (launches.empty())
        launches.reserve(links.size());
    for (Row op = 0; op < links.size(); ++op) {
        if (const auto call = calls.find(links[op])) {
            const auto [lane, row] = *call;
            launches.push_back({&ops, op, lane, tracks.trace().lanes[lane].slices.start[row]});
            column.set(op, tracks.refTo(lane, row));
        }
    }
    return column;
}

} // namespace npuscope
