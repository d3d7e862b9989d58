#include "trace/lane_collector.h"

#include "base/parallel.h"

namespace npuscope {

LaneCollector::LaneCollector(StringPool& strings) : m_strings(strings)
{
    m_trace.unfinished = strings.intern("unfinished");
}

std::uint32_t LaneCollector::lane(const Names& names)
{
    const auto [entry, isNew] = m_byNames.try_emplace(names, static_cast<std::uint32_t>(m_trace.lanes.size()));
    if (isNew) {
        const RawLane& added = m_trace.lanes.emplace_back(
            RawLane{.pid = m_strings.intern(names.first), .tid = m_strings.intern(names.second)});
        m_trace.processes[added.pid].name = names.first;
        m_trace.threadNames[{added.pid, added.tid}] = names.second;
    }
    return entry->second;
}

void LaneCollector::add(std::uint32_t lane, const Slice& slice)
{
    RawLane& into = m_trace.lanes[lane];
    const Row row = into.slices.append(slice.range.start, slice.range.length(), slice.name);
    into.slices.category.set(row, slice.category);
    into.slices.args.set(row, slice.args);
    into.detail.set(row, slice.detail);
    into.link.set(row, slice.link);
}

RawTrace LaneCollector::finish() &&
{
    forEachInParallel(m_trace.lanes.size(), [this](std::size_t lane) { m_trace.lanes[lane].sort(); });
    return std::move(m_trace);
}

} // namespace npuscope
