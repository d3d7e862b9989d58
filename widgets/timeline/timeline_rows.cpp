#include "timeline/timeline_rows.h"

#include "style/text.h"

namespace npuscope {
namespace {

using RowKind = TimelineRow::Kind;

constexpr int mostGrowth = 30;
const QString deviceGroupKey = QStringLiteral("device");

QString rowKey(std::size_t side, const QString& group, const QString& lane = {})
{
    return QString::number(side) + u'\n' + group + u'\n' + lane;
}

TimelineRow rowOf(const LaneEntry& entry)
{
    return {.kind = entry.counter ? RowKind::Counter : RowKind::Events,
            .title = qt(entry.title),
            .entry = &entry,
            .foldable = entry.lane && entry.lane->levelCount() > 1};
}

int heightOf(const TimelineRow& row)
{
    switch (row.kind) {
    case RowKind::Events: return row.levelCount() * row.levelHeight() + 2 * TimelineRow::inset;
    case RowKind::Counter: return 36;
    case RowKind::Utilization: return 26 + 2 * row.growth;
    case RowKind::Steps:
    case RowKind::Phases:
    case RowKind::Layers: return 21;
    case RowKind::Group: break;
    }
    return 24;
}

} // namespace

std::vector<TimelineRow> TimelineRows::deviceRows(const TimelineSide& side) const
{
    const DeviceView& view = *side.view;
    std::vector<TimelineRow> lanes;
    if (!view.steps().empty() && !side.window && !side.hasOnlyOps)
        lanes.push_back({.kind = RowKind::Steps, .title = tr("Steps")});
    if (view.lanes().phases && !side.window && !side.hasOnlyOps) {
        lanes.push_back({.kind = RowKind::Phases, .title = tr("Phases, inferred")});
        lanes.push_back({.kind = RowKind::Layers, .title = tr("Layers, inferred")});
    }
    if (!view.lanes().byUnit.empty())
        lanes.push_back({.kind = RowKind::Utilization, .title = tr("Utilization")});
    std::ranges::transform(byStream ? view.lanes().byStream : view.lanes().byUnit, std::back_inserter(lanes),
                           rowOf);
    return lanes;
}

void TimelineRows::addGroup(std::size_t side, const QString& key, const QString& title, bool startsFolded,
                            std::vector<TimelineRow> lanes)
{
    TimelineRow group{.side = side, .key = rowKey(side, key), .title = title, .foldable = true};
    group.folded = filter.isEmpty() && m_folded.value(group.key, startsFolded);
    for (TimelineRow& lane : lanes) {
        lane.side = side;
        lane.key = rowKey(side, key, lane.title);
        lane.pinned = m_pinned.contains(lane.key);
        lane.folded = lane.foldable && m_folded.value(lane.key, false);
    }
    std::erase_if(lanes, [&](const TimelineRow& lane) {
        const bool matches =
            lane.title.contains(filter, Qt::CaseInsensitive) || title.contains(filter, Qt::CaseInsensitive);
        return m_hidden.contains(lane.key) || (!lane.pinned && (!matches || m_hidden.contains(group.key)));
    });
    if (std::ranges::any_of(lanes, std::logical_not(), &TimelineRow::pinned))
        m_rows.push_back(group);
    std::ranges::copy_if(lanes, std::back_inserter(m_rows),
                         [&](const TimelineRow& lane) { return lane.pinned || !group.folded; });
}

void TimelineRows::build(const std::vector<TimelineSide>& sides, int room)
{
    m_rows.clear();
    const auto addHostGroups = [&](std::size_t index) {
        if (!withHost || sides[index].hasOnlyOps)
            return;
        for (const LaneGroup& group : sides[index].view->lanes().groups) {
            std::vector<TimelineRow> lanes;
            for (const LaneEntry& entry : group.entries) {
                const LaneEntry& shown =
                    entry.withoutLibraryFrames && !withLibraryFrames ? *entry.withoutLibraryFrames : entry;
                if (shown.counter ? withFlatCounters || !shown.isFlat : shown.lane->size() > 0)
                    lanes.push_back(rowOf(shown));
            }
            addGroup(index, qt(group.title), qt(group.title), group.startsFolded, std::move(lanes));
        }
    };
    // Sides with only ops go right under the ops of the side before them.
    for (std::size_t index = 0, leader = 0; index < sides.size(); ++index) {
        addGroup(index, deviceGroupKey, sides[index].title, false, deviceRows(sides[index]));
        if (index + 1 == sides.size() || !sides[index + 1].hasOnlyOps)
            addHostGroups(std::exchange(leader, index + 1));
    }
    std::ranges::stable_partition(m_rows, &TimelineRow::pinned);
    const auto heightWith = [this](int growth) {
        int total = 0;
        for (TimelineRow& row : m_rows) {
            row.growth = growth;
            total += heightOf(row);
        }
        return total;
    };
    // Ops alone are meant to be seen whole: they shrink a little, and then the utilization gives way.
    const int leastGrowth = withHost ? -3 : -5;
    if (!withHost && heightWith(-2) > room)
        std::erase_if(m_rows,
                      [](const TimelineRow& row) { return row.kind == RowKind::Utilization && !row.pinned; });
    int growth = mostGrowth;
    while (heightWith(growth) > room && growth > leastGrowth)
        --growth;
    int y = m_pinnedHeight = 0;
    for (TimelineRow& row : m_rows) {
        row.y = y;
        row.height = heightOf(row);
        y += row.height;
        m_pinnedHeight += row.pinned ? row.height : 0;
    }
}

std::optional<std::pair<const TimelineRow*, int>> TimelineRows::place(std::size_t side, EventRef event) const
{
    for (const TimelineRow& row : m_rows) {
        if (row.kind != RowKind::Events || row.side != side || row.entry->track != event.track)
            continue;
        if (const auto level = row.entry->lane->levelOf(event.row);
            level && static_cast<int>(*level) < row.levelCount())
            return std::pair(&row, static_cast<int>(*level));
    }
    return std::nullopt;
}

void TimelineRows::togglePin(const TimelineRow& row)
{
    if (!m_pinned.remove(row.key))
        m_pinned += row.key;
}

void TimelineRows::uncover(const TimelineSide& side, std::size_t sideIndex, EventRef event)
{
    const auto open = [&](const QString& group, std::span<const LaneEntry> entries) {
        for (const LaneEntry& entry : entries) {
            if (!entry.lane || entry.track != event.track || !entry.lane->levelOf(event.row))
                continue;
            if (entry.withoutLibraryFrames && !entry.withoutLibraryFrames->lane->levelOf(event.row))
                withLibraryFrames = true;
            for (const QString& key : {rowKey(sideIndex, group), rowKey(sideIndex, group, qt(entry.title))}) {
                m_folded[key] = false;
                m_hidden.remove(key);
            }
        }
    };
    open(deviceGroupKey, byStream ? side.view->lanes().byStream : side.view->lanes().byUnit);
    for (const LaneGroup& group : side.view->lanes().groups)
        open(qt(group.title), group.entries);
}

} // namespace npuscope
