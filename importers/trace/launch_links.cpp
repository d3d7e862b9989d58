#include "trace/launch_links.h"

namespace npuscope {

void forEachEnclosing(const TraceTracks& tracks, std::span<const std::pair<std::uint32_t, Nanos>> moments,
                      const std::function<void(std::size_t, std::span<const Row>)>& visit)
{
    std::vector<Row> order =
        orderIfUnsorted(moments.size(), [&](Row a, Row b) { return moments[a] < moments[b]; });
    if (order.empty())
        order = allRows(moments.size());
    constexpr std::size_t atEachEnd = 64;
    // The rows of `open` before index `first` have ended.
    std::vector<Row> open;
    std::size_t first = 0;
    std::vector<Row> ends;
    std::optional<std::uint32_t> current;
    Row next = 0;
    for (const Row index : order) {
        tracks.builder().stopIfCancelled();
        const auto [lane, time] = moments[index];
        if (lane != current) {
            current = lane;
            next = 0;
            first = 0;
            open.clear();
        }
        const SliceTable& slices = tracks.trace().lanes[lane].slices;
        const auto isOver = [&, now = time](Row row) {
            return slices.range(row).end <= now && slices.start[row] != now;
        };
        while (open.size() > first && isOver(open.back()))
            open.pop_back();
        while (open.size() > first && isOver(open[first]))
            ++first;
        for (; next < slices.size() && slices.start[next] <= time; ++next) {
            if (!isOver(next))
                open.push_back(next);
        }
        const std::span<const Row> all = std::span(open).subspan(first);
        ends.clear();
        if (all.size() <= 2 * atEachEnd) {
            std::ranges::remove_copy_if(all, std::back_inserter(ends), isOver);
            open = ends;
            first = 0;
        } else {
            std::ranges::remove_copy_if(all.first(atEachEnd), std::back_inserter(ends), isOver);
            std::ranges::remove_copy_if(all.last(atEachEnd), std::back_inserter(ends), isOver);
        }
        visit(index, ends);
    }
}

void linkRuntimeCalls(TraceTracks& tracks, std::span<const Launch> launches)
{
    forEachEnclosing(tracks, momentsOf(launches), [&](std::size_t index, std::span<const Row> rows) {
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

void NumberedOps::reserve(std::size_t count)
{
    m_launches.reserve(count);
    m_links.reserve(count);
}

void NumberedOps::add(OpTable& ops, Row op, std::uint64_t link)
{
    m_launches.push_back({&ops, op});
    m_links.push_back(link);
}

std::vector<Launch> NumberedOps::linkTo(CallIndex& calls, const TraceTracks& tracks) &&
{
    const std::vector<std::uint64_t> links = std::move(m_links);
    std::size_t found = 0;
    for (std::size_t index = 0; index < links.size(); ++index) {
        const auto call = calls.find(links[index]);
        if (!call)
            continue;
        const auto [lane, row] = *call;
        Launch& launch = m_launches[found++];
        launch = {m_launches[index].ops, m_launches[index].op, lane,
                  tracks.trace().lanes[lane].slices.start[row]};
        launch.ops->launch.set(launch.op, tracks.refTo(lane, row));
    }
    m_launches.resize(found);
    return std::move(m_launches);
}

std::vector<std::pair<std::uint32_t, Nanos>> momentsOf(std::span<const Launch> launches)
{
    std::vector<std::pair<std::uint32_t, Nanos>> moments;
    moments.reserve(launches.size());
    for (const Launch& launch : launches)
        moments.emplace_back(launch.lane, launch.time);
    return moments;
}

} // namespace npuscope
