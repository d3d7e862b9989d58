#include "present/op_tables.h"

#include "base/statistics.h"
#include "present/efficiency_text.h"
#include "present/quantities.h"
#include "present/wording.h"

#include <fmt/format.h>

namespace npuscope {

namespace {

Cell stepNumberAt(std::span<const Step> steps, Nanos time)
{
    const std::optional<std::size_t> step = stepAt(steps, time);
    return step ? Cell(steps[*step].number) : Cell();
}

} // namespace

Table hotspotTable(const Hotspots& hotspots)
{
    const auto spread = [&](Nanos Hotspot::* member) {
        return
            [&hotspots, member](const Hotspot& row) { return hotspots.hasSpread ? Cell(row.*member) : Cell(); };
    };
    std::vector<ColumnOf<Hotspot>> columns{
        {"name", Quantity::Text,
         [&](const Hotspot& row) {
             return titleOf(PlaceName{row.name, row.unplaced, hotspots.by == Grouping::Layer});
         }},
        {"unit", Quantity::Unit, &Hotspot::unit},
        {"count", Quantity::Count, &Hotspot::calls},
        {"time_ns", Quantity::Time, &Hotspot::time},
        {"share", Quantity::Share, &Hotspot::share},
        {"per_step_ns", Quantity::Time, &Hotspot::perStep},
        {"mean_ns", Quantity::Time, [](const Hotspot& row) { return row.time / row.calls; }},
        {"median_ns", Quantity::Time, spread(&Hotspot::median)},
        {"p90_ns", Quantity::Time, spread(&Hotspot::p90)},
        {"p99_ns", Quantity::Time, spread(&Hotspot::p99)},
        {"min_ns", Quantity::Time, spread(&Hotspot::min)},
        {"max_ns", Quantity::Time, spread(&Hotspot::max)},
        {"compute_share", Quantity::Share, &Hotspot::computeShare},
    };
    addEfficiencyColumns(columns, hotspots.vendor);
    if (hotspots.by == Grouping::Chain) {
        columns.emplace_back("repeats", Quantity::Count, &Hotspot::repeats);
        columns.emplace_back("span_ns", Quantity::Time, &Hotspot::span);
    }
    return tabulate<Hotspot>(hotspots.rows, columns);
}

Table placementTable(const Placement& placement)
{
    std::vector<ColumnOf<TypePlacement>> columns{
        {"name", Quantity::Text, &TypePlacement::type, Message("column.op_type")}};
    if (std::ranges::any_of(placement.types, &TypePlacement::onBoth))
        columns.push_back({"remark", Quantity::Text, [](const TypePlacement& type) {
                               return type.onBoth() ? Message("placement.both") : Message();
                           }});
    for (const Unit unit : allUnits) {
        if (placement.units[indexOf(unit)].count == 0)
            continue;
        const auto ifRan = [unit](std::int64_t Tally::* member) {
            return [=](const TypePlacement& type) {
                return type.units[indexOf(unit)].count > 0 ? Cell(type.units[indexOf(unit)].*member) : Cell();
            };
        };
        columns.push_back(
            {std::string(keyOf(unit)) + ".time_ns", Quantity::Time, ifRan(&Tally::time), titleOf(unit)});
        columns.push_back({std::string(keyOf(unit)) + ".count", Quantity::Count, ifRan(&Tally::count),
                           Message("column.count-on", titleOf(unit))});
    }
    if (placement.units[indexOf(Unit::AiCpu)].count > 0)
        columns.push_back({"ai_cpu_share", Quantity::Share, [](const TypePlacement& type) {
                               return shareOf(type.units[indexOf(Unit::AiCpu)].time, type.time);
                           }});
    return tabulate<TypePlacement>(placement.types, columns);
}

Table placementOverview(const Placement& placement)
{
    const auto countOf = [](const TypePlacement& type) {
        std::int64_t count = 0;
        for (const Tally& unit : type.units)
            count += unit.count;
        return count;
    };
    const auto unitsOf = [&](const TypePlacement& type) {
        std::vector<Message> parts;
        for (const Unit unit : allUnits) {
            const Tally& own = type.units[indexOf(unit)];
            if (own.count == countOf(type))
                parts.push_back(titleOf(unit));
            else if (own.count > 0)
                parts.emplace_back("placement.part", titleOf(unit), asCount(own.count),
                                   formatDuration(own.time));
        }
        return joined(" · ", parts);
    };
    return tabulate<TypePlacement>(
        placement.types, {
                             {"name", Quantity::Text, &TypePlacement::type, Message("column.op_type")},
                             {"count", Quantity::Count, countOf},
                             {"time_ns", Quantity::Time, &TypePlacement::time},
                             {"units", Quantity::Text, unitsOf, Message("placement.ran-on")},
                         });
}

Table markTable(const DeviceView& view, const std::vector<TimeMark>& marks)
{
    return tabulate<TimeMark>(
        marks, {
                   {"note", Quantity::Text, [](const TimeMark& mark) { return textOrUnknown(mark.note); },
                    Message("timeline.note")},
                   {"step", Quantity::Number,
                    [&](const TimeMark& mark) {
                        return stepNumberAt(view.steps(), mark.range.start + mark.range.length() / 2);
                    }},
                   {"start_ns", Quantity::Time,
                    [&](const TimeMark& mark) { return mark.range.start - view.extent().start; }},
                   {"duration_ns", Quantity::Time, [](const TimeMark& mark) { return mark.range.length(); }},
               });
}

Table idleGapTable(const DeviceView& view, const std::vector<IdleGap>& gaps)
{
    const auto opLabel = [&](std::optional<Row> op) {
        return op ? Cell(std::string(view.capture->strings[view.ops().type[*op]])) : Cell();
    };
    const auto callOf = [](const IdleGap& gap) {
        if (!gap.cause)
            return Cell();
        return gap.cause->wasLaunched ? cellOf(Message("idle.launched")) : Cell(gap.cause->call);
    };
    const auto lineOf = [](const IdleGap& gap) {
        return gap.cause ? textOrUnknown(gap.cause->modelLine) : Cell();
    };
    const auto stepOf = [&](const IdleGap& gap) {
        return stepNumberAt(view.steps(), gap.range.start + gap.range.length() / 2);
    };
    return tabulate<IdleGap>(
        gaps, {
                  {"idle_ns", Quantity::Time, [](const IdleGap& gap) { return gap.range.length(); }},
                  {"step", Quantity::Number, stepOf},
                  {"start_ns", Quantity::Time,
                   [&](const IdleGap& gap) { return gap.range.start - view.extent().start; }},
                  {"before", Quantity::Text, [&](const IdleGap& gap) { return opLabel(gap.before); }},
                  {"host", Quantity::Text, callOf},
                  {"after", Quantity::Text, [&](const IdleGap& gap) { return opLabel(gap.after); }},
                  {"cause_ns", Quantity::Time,
                   [](const IdleGap& gap) { return gap.cause ? Cell(gap.cause->tally.time) : Cell(); }},
                  {"model_line", Quantity::Text, lineOf},
              });
}

OpListing listCalls(const DeviceFigures& figures, std::span<const Row> ops, std::size_t limit)
{
    const DeviceRef& device = figures.device;
    const OpTable& table = device->ops;
    const std::vector<Row> longest = longestOps(table, ops, limit);
    const std::optional<PathKind> layers = moduleKindOf(figures);
    const std::vector<std::string> modules =
        layers ? placeNamesOf(figures, *layers, longest) : std::vector<std::string>(longest.size());
    const std::vector<std::string> lines = placeNamesOf(figures, PathKind::Stack, longest);
    const auto placeOfRow = [&](const std::vector<std::string>& names) {
        return [&names, first = longest.data()](const Row& row) { return textOrUnknown(names[&row - first]); };
    };
    const auto stepOf = [&](Row row) {
        return table.isTimed(row) ? stepNumberAt(device->steps, table.start[row]) : Cell();
    };
    return {tabulate<Row>(longest,
                          {
                              {"name", Quantity::Text, [&](Row row) { return device.text(table.name[row]); }},
                              {"type", Quantity::Text, [&](Row row) { return device.text(table.type[row]); }},
                              {"unit", Quantity::Unit, [&](Row row) { return table.unit[row]; }},
                              {"step", Quantity::Number, stepOf},
                              {"start_ns", Quantity::Time,
                               [&](Row row) {
                                   return table.isTimed(row)
                                              ? Cell(table.start[row] - device.capture->extent->start)
                                              : Cell();
                               }},
                              {"duration_ns", Quantity::Time, [&](Row row) { return table.duration[row]; }},
                              {"stream", Quantity::Text,
                               [&](Row row) { return textOrUnknown(device.text(table.stream[row])); }},
                              {"shapes", Quantity::Text,
                               [&](Row row) { return textOrUnknown(device.text(table.shapes(row))); }},
                              {"data_types", Quantity::Text,
                               [&](Row row) {
                                   const StringId own = table.inputs[row].types;
                                   return textOrUnknown(device.text(
                                       own != StringId::None ? own : table.frameworkInputTypes[row]));
                               }},
                              {"module", Quantity::Text, placeOfRow(modules)},
                              {"model_line", Quantity::Text, placeOfRow(lines)},
                          }),
            longest};
}

OpListing listShapes(const DeviceRef& device, std::span<const ShapeGroup> groups)
{
    OpListing listing{tabulate<ShapeGroup>(
        groups, {
                    {"shapes", Quantity::Text,
                     [&](const ShapeGroup& group) { return textOrUnknown(device.text(group.shapes)); }},
                    {"data_types", Quantity::Text,
                     [&](const ShapeGroup& group) { return textOrUnknown(device.text(group.types)); }},
                    {"count", Quantity::Count, [](const ShapeGroup& group) { return group.ops.tally.count; }},
                    {"time_ns", Quantity::Time, [](const ShapeGroup& group) { return group.ops.tally.time; }},
                    {"mean_ns", Quantity::Time,
                     [](const ShapeGroup& group) { return group.ops.tally.time / group.ops.tally.count; }},
                })};
    for (const ShapeGroup& group : groups)
        listing.ops.push_back(group.ops.longest);
    return listing;
}

OpListing listKernels(const DeviceRef& device, std::span<const CallGroup> groups)
{
    struct Line {
        Cell name;
        Cell unit;
        Cell calls;
        OpBundle ops;
        Cell gaps;
    };
    std::vector<Line> lines;
    for (const CallGroup& group : groups) {
        const Cell name = group.shapes == StringId::None
                              ? cellOf(Message("kernels.any-shape"))
                              : Cell("[" + std::string(device.text(group.shapes)) + "]");
        lines.push_back({name, {}, group.calls, group.ops, group.gaps});
        for (const CallGroup::Kernel& kernel : group.kernels)
            lines.push_back({"    " + std::string(device.text(kernel.type)), kernel.unit, {}, kernel.ops, {}});
    }
    OpListing listing{tabulate<Line>(
        lines, {
                   {"shape_or_kernel", Quantity::Text, &Line::name},
                   {"unit", Quantity::Unit, &Line::unit},
                   {"calls", Quantity::Count, &Line::calls},
                   {"kernels", Quantity::Count, [](const Line& line) { return line.ops.tally.count; }},
                   {"device_time_ns", Quantity::Time, [](const Line& line) { return line.ops.tally.time; }},
                   {"gaps_ns", Quantity::Time, &Line::gaps},
               })};
    for (const Line& line : lines)
        listing.ops.push_back(line.ops.longest);
    return listing;
}

Table coreTable(const DeviceRef& device, std::span<const CoreRun> runs)
{
    std::vector<ColumnOf<CoreRun>> columns{
        {"name", Quantity::Text, [&](const CoreRun& run) { return device.text(device->ops.name[run.op]); }},
        {"block", Quantity::Number, &CoreRun::block},
        {"core", Quantity::Text, [&](const CoreRun& run) { return textOrUnknown(device.text(run.core)); }},
        {"duration_ns", Quantity::Time, &CoreRun::time},
        {"share", Quantity::Share,
         [&](const CoreRun& run) { return shareOf(run.time, device->ops.duration[run.op]); },
         Message("column.share-of-kernel")}};
    for (const Pipe pipe : allPipes)
        columns.emplace_back(
            fmt::format("pipes.{}", keyOf(pipe)), Quantity::Share,
            [pipe](const CoreRun& run) { return cellOf(run.pipes[pipe]); }, titleOf(pipe));
    std::vector<CoreRun> sorted(runs.begin(), runs.end());
    std::ranges::stable_sort(sorted, std::greater(), &CoreRun::time);
    return tabulate<CoreRun>(sorted, columns);
}

Table averagesTable(std::span<const TypeTally> averages)
{
    Nanos whole = 0;
    for (const TypeTally& row : averages)
        whole += row.tally.time;
    return tabulate<TypeTally>(
        averages,
        {{"name", Quantity::Text, &TypeTally::type},
         {"unit", Quantity::Unit, [](const TypeTally&) { return Unit::AiCore; }},
         {"nodes", Quantity::Count, [](const TypeTally& row) { return row.tally.count; }},
         {"per_step_ns", Quantity::Time, [](const TypeTally& row) { return row.tally.time; },
          Message("column.average")},
         {"share", Quantity::Share, [&](const TypeTally& row) { return shareOf(row.tally.time, whole); }}});
}

Table rangeTable(const RangeStatistics& statistics)
{
    return tabulate<RangeLine>(
        statistics.lines,
        {
            {"name", Quantity::Text, &RangeLine::name},
            {"unit", Quantity::Unit, &RangeLine::unit},
            {"count", Quantity::Count, [](const RangeLine& line) { return line.tally.count; }},
            {"summed_ns", Quantity::Time, [](const RangeLine& line) { return line.tally.time; }},
            {"share", Quantity::Share,
             [&](const RangeLine& line) { return shareOf(line.tally.time, statistics.summed.time); }},
            {"max_ns", Quantity::Time, &RangeLine::longestTime},
        });
}

Table collectivesTable(const DeviceRef& device, const CollectiveTimes& times)
{
    const OpTable& ops = device->ops;
    const auto bytesOf = [](const Collective& row) { return row.movedBytes ? row.movedBytes : row.bytes; };
    const auto groupText = [&](const Collective& row) {
        const ProcessGroup* group = groupOf(*device.capture, row);
        return textOrUnknown(group && !group->role.empty() ? group->role : device.text(row.group));
    };
    return tabulate<Collective>(
        times.longest,
        {
            {"name", Quantity::Text, [&](const Collective& row) { return device.text(ops.name[row.op]); }},
            {"bytes", Quantity::Bytes, [&](const Collective& row) { return bytesOf(row); }},
            {"duration_ns", Quantity::Time, [&](const Collective& row) { return ops.duration[row.op]; }},
            {"wait_ns", Quantity::Time,
             [&](const Collective& row) {
                 return row.transit ? Cell(std::max<Nanos>(0, ops.duration[row.op] - *row.transit)) : Cell();
             }},
            {"transit_ns", Quantity::Time, &Collective::transit},
            {"wait_share", Quantity::Share,
             [&](const Collective& row) {
                 return row.transit ? Cell(std::max(0.0, 1 - shareOf(*row.transit, ops.duration[row.op])))
                                    : Cell();
             }},
            {"bandwidth_gbps", Quantity::Bandwidth,
             [&](const Collective& row) {
                 return bytesOf(row) && row.transit > 0 ? Cell(shareOf(*bytesOf(row), *row.transit)) : Cell();
             }},
            {"group", Quantity::Text, groupText},
            {"peers", Quantity::Text,
             [&](const Collective& row) {
                 return textOrUnknown(fmt::format("{}", fmt::join(peersOf(device, row), ", ")));
             }},
        });
}

Table hitTable(const DeviceView& view, std::span<const Highlight::Hit> hits)
{
    using Hit = Highlight::Hit;
    return tabulate<Hit>(
        hits,
        {
            {"name", Quantity::Text, [&](const Hit& hit) { return view.nameOf(hit.event); }},
            {"lane", Quantity::Text,
             [&](const Hit& hit) {
                 return hit.event.isOp() ? titleOf(view.ops().unit[hit.event.row])
                                         : titleOfLane(view.capture->tracks[*hit.event.track].name);
             }},
            {"step", Quantity::Number, [&](const Hit& hit) { return stepNumberAt(view.steps(), hit.start); }},
            {"start_ns", Quantity::Time, [&](const Hit& hit) { return hit.start - view.extent().start; }},
            {"duration_ns", Quantity::Time, [&](const Hit& hit) { return view.rangeOf(hit.event).length(); }},
        });
}

} // namespace npuscope
