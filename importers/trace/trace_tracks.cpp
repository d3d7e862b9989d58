#include "trace/trace_tracks.h"

#include "base/number_map.h"
#include "base/text_values.h"
#include "io/numbers.h"

#include <cassert>

namespace npuscope {
namespace {

void renumber(OptionalColumn<SliceRef>& refs, std::uint32_t firstTrack,
              const std::vector<std::optional<std::vector<Row>>>& kept)
{
    for (SliceRef& ref : refs.values()) {
        if (!ref || ref.track < firstTrack || !kept[ref.track - firstTrack])
            continue;
        const std::vector<Row>& rows = *kept[ref.track - firstTrack];
        const auto found = std::ranges::lower_bound(rows, ref.row);
        if (found != rows.end() && *found == ref.row)
            ref.row = static_cast<Row>(found - rows.begin());
        else
            ref = {};
    }
}

/// Gives new ids in the order of the file, which is mostly that of time. Sorted by hashes, the flows would
/// lead all over their lanes.
void numberInOrder(std::span<FlowEnd> ends)
{
    NumberMap<Row> numbers;
    numbers.max_load_factor(0.8F);
    numbers.reserve(ends.size() / 2);
    for (FlowEnd& end : ends)
        end.id = numbers.try_emplace(end.id, static_cast<Row>(numbers.size())).first->second;
}

} // namespace

TraceTracks::TraceTracks(RawTrace trace, CaptureBuilder& builder)
    : m_trace(std::move(trace)), m_builder(builder),
      m_firstTrack(static_cast<std::uint32_t>(builder.capture().tracks.size())),
      m_takenOut(m_trace.lanes.size()), m_laneDevices(m_trace.lanes.size())
{
    for (std::uint32_t lane = 0; lane < laneCount(); ++lane) {
        if (m_trace.lanes[lane].untimed)
            takeOutLane(lane);
    }
}

bool TraceTracks::isLarge() const
{
    return std::ranges::any_of(m_trace.lanes, &SliceTable::isLong, &RawLane::slices);
}

Op TraceTracks::opFrom(std::uint32_t lane, Row row, Unit unit) const
{
    m_builder.stopIfCancelled();
    const SliceTable& slices = m_trace.lanes[lane].slices;
    return {.start = m_trace.lanes[lane].startOf(row),
            .duration = slices.duration[row],
            .name = slices.name[row],
            .type = slices.name[row],
            .unit = unit,
            .args = slices.args[row]};
}

void TraceTracks::takeOut(std::uint32_t lane, Row row)
{
    m_takenOut[lane].resize(m_trace.lanes[lane].slices.size());
    m_takenOut[lane][row] = true;
}

void TraceTracks::takeOutLane(std::uint32_t lane)
{
    m_takenOut[lane].assign(m_trace.lanes[lane].slices.size(), true);
}

std::vector<FlowEnd> TraceTracks::takeFlowEnds(std::string_view category)
{
    const StringId id = m_builder.strings().find(category);
    if (id == StringId::None && !category.empty())
        return {};
    const auto isTaken = [&](const FlowEnd& end) { return end.category == id; };
    std::vector<FlowEnd>& all = m_trace.flowEnds;
    const auto takenCount = static_cast<std::size_t>(std::ranges::count_if(all, isTaken));
    // Only the smaller share moves to new memory.
    const bool movesTaken = takenCount <= all.size() / 2;
    const auto isMoved = [&](const FlowEnd& end) { return isTaken(end) == movesTaken; };
    std::vector<FlowEnd> moved;
    moved.reserve(movesTaken ? takenCount : all.size() - takenCount);
    std::ranges::copy_if(all, std::back_inserter(moved), isMoved);
    std::erase_if(all, isMoved);
    if (!movesTaken)
        std::swap(moved, all);
    return moved;
}

void TraceTracks::dropFlows(std::string_view category)
{
    const StringId id = m_builder.strings().find(category);
    if (id == StringId::None)
        return;
    std::erase_if(m_trace.flowEnds, [&](const FlowEnd& end) { return end.category == id; });
    m_trace.flowEnds.shrink_to_fit();
}

void TraceTracks::addFlows(std::span<const Flow> flows)
{
    for (const Flow& flow : flows)
        m_builder.capture().flows.push_back(
            {m_firstTrack + flow.fromTrack, m_firstTrack + flow.toTrack, flow.from, flow.to});
}

std::vector<Step> TraceTracks::profilerSteps(std::string_view prefix) const
{
    const StringPool& strings = m_builder.strings();
    const std::vector<bool> isStep =
        valuesOfTexts(strings, [prefix](std::string_view text) { return text.starts_with(prefix); });

    std::vector<Step> steps;
    for (std::uint32_t lane = 0; lane < laneCount(); ++lane) {
        if (m_trace.lanes[lane].untimed || m_laneDevices[lane])
            continue;
        const SliceTable& slices = m_trace.lanes[lane].slices;
        for (Row row = 0; row < slices.size(); ++row) {
            if (!isStep[indexOf(slices.name[row])] || slices.category[row] == m_trace.unfinished)
                continue;
            if (const auto number = parseInteger(strings[slices.name[row]].substr(prefix.size())))
                steps.push_back({*number, slices.start[row], slices.duration[row]});
        }
    }
    sortSteps(steps);
    return steps;
}

std::optional<int> TraceTracks::processDevice(StringId pid) const
{
    const auto found = m_processDevices.find(pid);
    return found == m_processDevices.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int> TraceTracks::deviceOfLane(std::uint32_t lane) const
{
    return m_laneDevices[lane] ? m_laneDevices[lane] : processDevice(m_trace.lanes[lane].pid);
}

void TraceTracks::linkUncountedTasks()
{
    struct Task {
        std::uint64_t link;
        std::uint32_t lane;
        Row row;
    };
    std::vector<Task> tasks;
    for (std::uint32_t lane = 0; lane < laneCount(); ++lane) {
        if (!deviceOfLane(lane))
            continue;
        const std::vector<std::uint64_t>& links = m_trace.lanes[lane].link.values();
        for (Row row = 0; row < links.size(); ++row) {
            if (links[row] != 0 && (m_takenOut[lane].empty() || !m_takenOut[lane][row]))
                appendTo(tasks, {links[row], lane, row});
        }
    }
    if (tasks.empty())
        return;
    sortMostlySortedBy(tasks, &Task::link);
    // The first call with a link is the one that sent its tasks.
    std::vector<bool> isLinked(tasks.size());
    std::size_t first = 0;
    for (std::uint32_t lane = 0; lane < laneCount(); ++lane) {
        if (deviceOfLane(lane))
            continue;
        const std::vector<std::uint64_t>& links = m_trace.lanes[lane].link.values();
        for (Row row = 0; row < links.size(); ++row) {
            if (links[row] == 0)
                continue;
            first = lowerBoundNear(tasks, first, links[row], &Task::link);
            for (std::size_t at = first; at < tasks.size() && tasks[at].link == links[row] && !isLinked[at];
                 ++at) {
                isLinked[at] = true;
                m_trace.lanes[tasks[at].lane].slices.sentBy.set(tasks[at].row, refTo(lane, row));
            }
        }
    }
}

std::vector<Row> TraceTracks::keptRows(std::uint32_t lane) const
{
    std::vector<Row> rows;
    for (Row row = 0; row < m_takenOut[lane].size(); ++row) {
        if (!m_takenOut[lane][row])
            rows.push_back(row);
    }
    return rows;
}

void TraceTracks::finish() &&
{
    assert(m_builder.capture().tracks.size() == m_firstTrack);
    // The flows name their lanes by number alone.
    runSideBySideIf(m_trace.flowEnds.size() > 10'000,
                    {[this] { moveLanesToTracks(); }, [this] { joinAllFlows(); }});
}

void TraceTracks::moveLanesToTracks()
{
    linkUncountedTasks();
    Capture& capture = m_builder.capture();
    const StringPool& strings = capture.strings;
    std::vector<std::optional<std::vector<Row>>> kept(laneCount());
    capture.tracks.resize(m_firstTrack + laneCount());
    forEachInParallelIf(isLarge(), laneCount(), [&](std::uint32_t index) {
        m_builder.stopIfCancelled();
        RawLane lane = std::move(m_trace.lanes[index]);
        if (!m_takenOut[index].empty())
            lane.slices.keep(kept[index].emplace(keptRows(index)));
        const std::string& process = m_trace.process(lane.pid).name;
        const std::string_view thread = m_trace.threadName(lane);
        capture.tracks[m_firstTrack + index] = {
            .process = process.empty() ? laneName(LaneKind::Process, strings[lane.pid]) : process,
            .name = thread.empty() ? laneName(LaneKind::Thread, strings[lane.tid]) : std::string(thread),
            .device = deviceOfLane(index),
            .slices = std::move(lane.slices)};
    });
    for (auto& [id, device] : m_builder.devices()) {
        for (auto* refs : {&device.ops.launch, &device.ops.runtimeCall, &device.ops.frameworkCall})
            renumber(*refs, m_firstTrack, kept);
    }
    for (Track& track : std::span(capture.tracks).subspan(m_firstTrack))
        renumber(track.slices.sentBy, m_firstTrack, kept);
    for (RawCounter& raw : m_trace.counters) {
        raw.counter.device = processDevice(raw.pid);
        capture.counters.push_back(std::move(raw.counter));
    }
}

void TraceTracks::joinAllFlows()
{
    Capture& capture = m_builder.capture();
    const std::size_t firstFlow = capture.flows.size();
    std::vector<FlowEnd>& ends = m_trace.flowEnds;
    sortMostlySortedBy(ends, &FlowEnd::category);
    for (auto first = ends.begin(); first != ends.end();) {
        m_builder.stopIfCancelled();
        const auto last = std::ranges::upper_bound(first, ends.end(), first->category, {}, &FlowEnd::category);
        addFlows(joinFlowEnds({first, last}));
        first = last;
    }
    const std::span added = std::span(capture.flows).subspan(firstFlow);
    sortMostlySortedBy(
        added, [](const Flow& flow) { return std::tuple(flow.from, flow.to, flow.fromTrack, flow.toTrack); });
}

std::vector<Flow> joinFlowEnds(std::span<FlowEnd> ends)
{
    if (std::ranges::any_of(ends, [](const FlowEnd& end) { return end.id >= FlowEnd::hashedId; }))
        numberInOrder(ends);
    sortMostlySortedBy(ends, [](const FlowEnd& end) {
        return std::tuple(end.id, end.time, !end.isStart, !end.isStep, std::uint32_t{end.lane});
    });
    std::vector<Flow> flows;
    for (auto first = ends.begin(); first != ends.end();) {
        const auto last =
            std::find_if(first, ends.end(), [&](const FlowEnd& end) { return end.id != first->id; });
        auto start = std::find_if(first, last, [](const FlowEnd& end) { return end.isStart; });
        for (auto end = first; end != last && start != last; ++end) {
            if (!end->isStart)
                flows.push_back({start->lane, end->lane, start->time, end->time});
            if (end->isStart || end->isStep)
                start = end;
        }
        first = last;
    }
    return flows;
}

void sortSteps(std::vector<Step>& steps)
{
    std::ranges::stable_sort(steps, {}, &Step::start);
}

} // namespace npuscope
