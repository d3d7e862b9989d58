#include "hotspots/hotspots.h"

#include "base/parallel.h"
#include "base/statistics.h"
#include "base/strings.h"
#include "hotspots/chains.h"
#include "layers/layer_map.h"
#include "ops/families.h"
#include "ops/names.h"

#include <map>
#include <tuple>

namespace npuscope {
namespace {

struct GroupKey {
    StringId first{};
    StringId second{};
    Unit unit{};
    Family family{};

    bool operator==(const GroupKey&) const = default;
};

struct GroupKeyHash {
    std::size_t operator()(const GroupKey& key) const
    {
        const std::uint64_t mixed = ((indexOf(key.first) << 32 | indexOf(key.second)) * unitCount +
                                     indexOf(key.unit) + (static_cast<std::size_t>(key.family) << 8)) *
                                    0x9E3779B97F4A7C15;
        return mixed ^ mixed >> 32;
    }
};

[[gnu::always_inline]] inline GroupKey groupOf(const OpTable& ops, Row row, Grouping by, Family family)
{
    switch (by) {
    case Grouping::Type: return {ops.type[row], {}, ops.unit[row]};
    case Grouping::Name: return {ops.name[row], {}, ops.unit[row]};
    case Grouping::Shape: return {ops.type[row], ops.shapes(row), ops.unit[row]};
    case Grouping::FrameworkOp: return {ops.frameworkOp[row], {}, ops.unit[row]};
    case Grouping::Family: return {{}, {}, ops.unit[row], family};
    default: break;
    }
    return {{}, {}, ops.unit[row]};
}

std::string groupName(const DeviceRef& device, const GroupKey& key, Grouping by)
{
    if (by == Grouping::Unit)
        return std::string(keyOf(key.unit));
    if (by == Grouping::Family)
        return std::string(keyOf(key.family));
    if (key.first == StringId::None)
        return std::string(unlinkedName);
    std::string name(device.text(key.first));
    if (key.second != StringId::None)
        name.append(" [").append(device.text(key.second)).append("]");
    return name;
}

/// Groups that hold nothing yet but a name and their ops.
using OpGroups = std::vector<Hotspot>;

OpGroups groupByColumns(const DeviceFigures& figures, Grouping by, Row first, Row last)
{
    OpGroups groups;
    tsl::robin_map<GroupKey, std::size_t, GroupKeyHash> known;
    for (Row row = first; row < last; ++row) {
        const auto [group, isNew] =
            known.try_emplace(groupOf(figures.device->ops, row, by, figures.families[row]), groups.size());
        if (isNew)
            groups.push_back({.name = groupName(figures.device, group->first, by)});
        appendTo(groups[group->second].ops, row);
    }
    return groups;
}

OpGroups groupByPlace(const DeviceFigures& figures, PathKind kind, Row first, Row last)
{
    const CallPaths paths = placeOps(figures, kind, first, last);
    OpGroups groups;
    std::map<PlaceName, std::size_t> known;
    std::vector<std::optional<std::size_t>> groupOfNode(paths.size());
    for (Row row = first; row < last; ++row) {
        std::optional<std::size_t>& group = groupOfNode[paths.places[row - first].node];
        if (!group) {
            PlaceName name = paths[paths.places[row - first].node].name;
            if (kind != PathKind::Stack)
                name.text = foldedName(name.text);
            group = known.try_emplace(name, groups.size()).first->second;
            if (group == groups.size())
                groups.push_back(
                    {.name = name.unplaced == Unplaced::No ? name.text : std::string(keyOf(name.unplaced)),
                     .unplaced = name.unplaced});
        }
        groups[*group].ops.push_back(row);
    }
    return groups;
}

OpGroups groupByChain(const DeviceFigures& figures, Row first, Row last)
{
    constexpr std::size_t mostNamed = 40;
    std::vector<Row> rows(last - first);
    std::iota(rows.begin(), rows.end(), first);
    OpGroups groups;
    for (OpChain& chain : findChains(figures, rows)) {
        std::string name = nameOfChain(figures.device, chain, mostNamed);
        groups.push_back({.name = std::move(name),
                          .ops = std::move(chain.ops),
                          .repeats = chain.repeats,
                          .span = chain.span});
    }
    return groups;
}

std::optional<OpGroups> groupByPart(const LayerMap& map, Row first, Row last)
{
    if (map.empty())
        return std::nullopt;
    OpGroups groups(PhasedPart::count);
    for (Row row = first; row < last; ++row) {
        const PhasedPart part = map.phasedPartOf(row);
        Hotspot& group = groups[part.index()];
        if (group.ops.empty())
            group.name = keyOf(part);
        group.ops.push_back(row);
    }
    std::erase_if(groups, [](const Hotspot& group) { return group.ops.empty(); });
    return groups;
}

/// Returns nothing if the capture lacks what the grouping goes by.
std::optional<OpGroups> groupOps(const DeviceFigures& figures, Grouping by, Row first, Row last)
{
    if (by == Grouping::Chain)
        return groupByChain(figures, first, last);
    if (by == Grouping::Layer)
        return groupByPart(layersOf(figures), first, last);
    if (by != Grouping::Module && by != Grouping::Line)
        return groupByColumns(figures, by, first, last);
    for (const PathKind kind : recordedPathKinds(figures)) {
        if ((kind == PathKind::Stack) == (by == Grouping::Line))
            return groupByPlace(figures, kind, first, last);
    }
    return std::nullopt;
}

/// What the ops of one row add up to.
struct HotspotSums {
    PerUnit<Tally> units{};
    /// Collectives are left out of these.
    Tally computing;
    Nanos inTypicalSteps = 0;
};

/// Sets the row's spread. `durations` are those of its ops.
void measureSpread(Hotspot& hotspot, std::vector<Nanos>& durations)
{
    const auto longest = std::ranges::max_element(durations);
    hotspot.longest = hotspot.ops[longest - durations.begin()];
    hotspot.max = *longest;
    hotspot.min = std::ranges::min(durations);
    hotspot.median = medianOf(durations);
    hotspot.p90 = percentileOf(durations, 90);
    hotspot.p99 = percentileOf(durations, 99);
}

/// Sets the figures that depend on the row's own ops alone. `isTypical` may be empty.
HotspotSums measureHotspot(Hotspot& hotspot, const DeviceFigures& figures, const std::vector<bool>& isTypical)
{
    const OpTable& ops = figures.device->ops;
    // The ops of a row lie far apart, and a loop that does nothing else fetches many of them at once.
    std::vector<Nanos> durations(hotspot.ops.size());
    std::ranges::transform(hotspot.ops, durations.begin(), [&](Row row) { return ops.duration[row]; });
    HotspotSums sums;
    for (std::size_t index = 0; index < durations.size(); ++index) {
        const Row row = hotspot.ops[index];
        const Tally op{ops.callsOf(row), durations[index]};
        hotspot.time += op.time;
        hotspot.calls += op.count;
        sums.units[indexOf(ops.unit[row])] += op;
        if (figures.families[row] != Family::Communication)
            sums.computing += op;
        if (!isTypical.empty() && isTypical[row])
            sums.inTypicalSteps += op.time;
    }
    const auto weight = [](const Tally& tally) { return std::pair(tally.time, tally.count); };
    hotspot.unit = allUnits[std::ranges::max_element(sums.units, {}, weight) - sums.units.begin()];
    measureSpread(hotspot, durations);
    hotspot.efficiency = measureEfficiency(figures, hotspot.ops);
    return sums;
}

std::vector<bool> startsInTypicalSteps(const DeviceFigures& figures)
{
    const OpTable& ops = figures.device->ops;
    std::vector<bool> inside(ops.size());
    for (const TimeRange step : figures.typicalRanges)
        std::fill(inside.begin() + ops.firstFrom(step.start), inside.begin() + ops.firstFrom(step.end), true);
    return inside;
}

/// Leaves the ops that the query asks for, and the groups that still have some. A chain stays whole.
void applyFilters(OpGroups& groups, const DeviceFigures& figures, const HotspotQuery& query)
{
    const OpTable& ops = figures.device->ops;
    std::vector<bool> isChosen;
    if (query.only) {
        isChosen.resize(ops.size());
        for (const Row row : *query.only)
            isChosen[row] = true;
    }
    const auto isLeftOut = [&](Row row) {
        return (query.unit && ops.unit[row] != *query.unit) || (query.only && !isChosen[row]) ||
               (query.withoutCollectives && figures.families[row] == Family::Communication);
    };
    for (Hotspot& group : groups) {
        if (query.by == Grouping::Chain) {
            if (std::ranges::all_of(group.ops, isLeftOut))
                group.ops.clear();
        } else if (query.unit || query.only || query.withoutCollectives) {
            std::erase_if(group.ops, isLeftOut);
        }
    }
    std::erase_if(groups, [&](const Hotspot& group) {
        return group.ops.empty() || !containsNoCase(group.name, query.text);
    });
}

} // namespace

std::string_view keyOf(Grouping grouping)
{
    constexpr std::array<std::string_view, allGroupings.size()> keys{
        "type", "name", "shape", "unit", "family", "framework-op", "module", "line", "chain", "layer"};
    return keys[static_cast<std::size_t>(grouping)];
}

Hotspots findHotspots(const DeviceFigures& figures, const HotspotQuery& query)
{
    const OpTable& ops = figures.device->ops;
    const Row first = query.range ? ops.firstFrom(query.range->start) : 0;
    const Row last = query.range ? ops.firstFrom(query.range->end) : static_cast<Row>(ops.size());
    const bool perStep = figures.perStep && !query.range;
    const std::vector<bool> isTypical = perStep ? startsInTypicalSteps(figures) : std::vector<bool>();

    std::optional<OpGroups> groups = groupOps(figures, query.by, first, last);
    Hotspots result{.by = query.by, .vendor = figures.device->vendor, .isRecorded = groups.has_value()};
    result.rows = std::move(groups).value_or(OpGroups());
    applyFilters(result.rows, figures, query);
    Tally whole;
    Tally computing;
    for (Row row = first; row < last; ++row) {
        whole.add(ops, row);
        if (figures.families[row] != Family::Communication)
            computing.add(ops, row);
    }
    result.hasSpread = figures.has(Capability::SingleOps);
    result.hasCollectives = computing.count < whole.count;

    std::vector<HotspotSums> sums(result.rows.size());
    forEachInParallelIf(last - first > 50'000, sums.size(), [&](std::size_t index) {
        sums[index] = measureHotspot(result.rows[index], figures, isTypical);
    });
    for (std::size_t index = 0; index < sums.size(); ++index) {
        Hotspot& hotspot = result.rows[index];
        for (std::size_t unit = 0; unit < unitCount; ++unit)
            result.units[unit] += sums[index].units[unit];
        result.total += {hotspot.calls, hotspot.time};
        hotspot.share = shareOf(hotspot.time, whole.time);
        if (sums[index].computing.count > 0)
            hotspot.computeShare = shareOf(sums[index].computing.time, computing.time);
        if (perStep)
            hotspot.perStep = sums[index].inTypicalSteps / figures.typicalStepCount();
    }
    std::ranges::stable_sort(result.rows, {}, [](const Hotspot& row) {
        return std::tuple(-row.span, -row.time, std::string_view(row.name), row.unit);
    });
    return result;
}

std::vector<Row> opsOf(const Hotspots& hotspots)
{
    std::vector<Row> ops;
    for (const Hotspot& row : hotspots.rows)
        ops.insert(ops.end(), row.ops.begin(), row.ops.end());
    std::ranges::sort(ops);
    return ops;
}

std::vector<TypeTally> groupAverages(const DeviceRef& device, Grouping by)
{
    const OpTable& averages = *device->averages();
    std::map<std::string_view, Tally> groups;
    for (Row row = 0; row < averages.size(); ++row)
        groups[device.text(by == Grouping::Name ? averages.name[row] : averages.type[row])].add(
            averages.duration[row]);
    std::vector<TypeTally> rows;
    rows.reserve(groups.size());
    for (const auto& [name, tally] : groups)
        rows.push_back({std::string(name), tally});
    std::ranges::stable_sort(rows, std::greater(), [](const TypeTally& row) { return row.tally.time; });
    return rows;
}

} // namespace npuscope
