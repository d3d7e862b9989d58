#include "questions/hotspot_questions.h"

#include "base/strings.h"
#include "present/op_tables.h"

namespace npuscope {

namespace {

/// Averages are of the AI Core's nodes in one step, and know only the name and type of each.
bool averagesAnswer(const Subject& subject, const HotspotQuery& query)
{
    if (query.range || query.only || query.unit.value_or(Unit::AiCore) != Unit::AiCore)
        return false;
    // Where they also stand in for the ops, those can be grouped in the other ways.
    return query.by == Grouping::Type || query.by == Grouping::Name || !subject.figures->device->opsAreAverages;
}

std::optional<HotspotAnswer> hotspotsOfAverages(const Subject& subject, const HotspotQuery& query)
{
    if (!subject.figures || !subject.figures->device->averages() || !averagesAnswer(subject, query))
        return std::nullopt;
    Table table = averagesTable(groupAverages(subject.figures->device, query.by));
    std::erase_if(table.rows, [&](const std::vector<Cell>& row) {
        return !containsNoCase(std::get<std::string>(row.front()), query.text);
    });
    return HotspotAnswer{.table = std::move(table), .caveat = Message("hotspots.of-averages")};
}

Lack lackOfGrouping(const Subject& subject, Grouping by)
{
    return by == Grouping::Layer ? lackOfLayers(subject) : lackOfPlaces(*subject.figures);
}

} // namespace

Table HotspotAnswer::briefTable(std::size_t mostRows, std::vector<std::string_view> keys) const
{
    if (!hotspots)
        keys = {"name", "unit", "nodes", "per_step_ns", "share"};
    else if (const auto share = std::ranges::find(keys, "share");
             share != keys.end() && hotspots->hasCollectives)
        keys.insert(share + 1, "compute_share");
    return withoutBlankColumns(table.firstRows(mostRows).select(keys));
}

HotspotAnswer askHotspots(const Subject& subject, const HotspotQuery& query)
{
    if (std::optional<HotspotAnswer> averages = hotspotsOfAverages(subject, query))
        return *averages;
    if (!subject.figures)
        return {hotspotTable({}), std::make_shared<const Hotspots>()};
    const auto hotspots = std::make_shared<const Hotspots>(findHotspots(*subject.figures, query));
    HotspotAnswer answer{hotspotTable(*hotspots), hotspots};
    if (!hotspots->isRecorded)
        answer.lack = lackOfGrouping(subject, query.by);
    if (!subject.has(Capability::ComputeOps))
        answer.caveat =
            Message(subject.has(Capability::StepTable) ? "hotspots.of-tables" : "hotspots.of-digest");
    else if (query.by == Grouping::FrameworkOp && !subject.figures->device->ops.frameworkOp.recorded())
        answer.caveat = Message("hotspots.no-framework-ops");
    else if (query.by == Grouping::Layer && hotspots->isRecorded)
        answer.caveat = Message("layers.inferred");
    return answer;
}

Table askCalls(const Subject& subject, const HotspotQuery& query, std::optional<std::size_t> mostRows)
{
    require(subject, Capability::SingleOps);
    const Hotspots hotspots = findHotspots(*subject.figures, query);
    if (!hotspots.isRecorded)
        throw LackError(*subject.run, lackOfGrouping(subject, query.by));
    const std::vector<Row> ops = opsOf(hotspots);
    return listCalls(*subject.figures, ops, mostRows.value_or(ops.size())).table;
}

Table askCores(const Subject& subject, const HotspotQuery& query)
{
    require(subject, Capability::CoreRuns);
    const DeviceRef& device = subject.figures->device;
    Table table = coreTable(device, {});
    for (const Hotspot& hotspot : findHotspots(*subject.figures, query).rows)
        std::ranges::move(coreTable(device, coreRunsOf(*device.device, hotspot.longest)).rows,
                          std::back_inserter(table.rows));
    return table;
}

std::vector<AlikeCalls> askRoofline(const DeviceFigures& figures, const HotspotQuery& query)
{
    const OpTable& ops = figures.device->ops;
    std::vector<Row> rows = query.only ? *query.only : allRows(ops.size());
    std::erase_if(rows, [&](Row op) {
        return (query.range && !query.range->contains(ops.start[op])) ||
               ops.unit[op] != query.unit.value_or(ops.unit[op]);
    });
    std::vector<AlikeCalls> calls = groupByWork(figures, rows);
    std::erase_if(calls, [&](const AlikeCalls& each) {
        return !containsNoCase(figures.device.text(each.work->name), query.text);
    });
    return calls;
}

} // namespace npuscope
