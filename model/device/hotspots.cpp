#include "device/hotspots.h"

#include "base/statistics.h"
#include "base/strings.h"
#include "device/families.h"

#include <map>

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

GroupKey groupOf(const OpTable& ops, Row row, Grouping by, OpFamilies& families)
{
    switch (by) {
    case Grouping::Type: return {ops.type[row], {}, ops.unit[row]};
    case Grouping::Name: return {ops.name[row], {}, ops.unit[row]};
    case Grouping::Shape: return {ops.type[row], ops.shapes(row), ops.unit[row]};
    case Grouping::FrameworkOp: return {ops.frameworkOp[row], {}, ops.unit[row]};
    case Grouping::Family: return {{}, {}, ops.unit[row], families(row)};
    case Grouping::Unit: break;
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

void measureSpread(Hotspot& hotspot, const OpTable& ops, std::vector<Nanos>& durations)
{
    durations.clear();
    for (const Row row : hotspot.ops)
        durations.push_back(ops.duration[row]);
    const auto longest = std::ranges::max_element(durations);
    hotspot.longest = hotspot.ops[longest - durations.begin()];
    hotspot.max = *longest;
    hotspot.min = std::ranges::min(durations);
    hotspot.median = medianOf(durations);
    hotspot.p90 = percentileOf(durations, 90);
    hotspot.p99 = percentileOf(durations, 99);
}

std::vector<bool> startsInTypicalSteps(const DeviceFigures& figures)
{
    const OpTable& ops = figures.device->ops;
    std::vector<bool> inside(ops.size());
    for (const TimeRange step : figures.typicalRanges)
        std::fill(inside.begin() + ops.firstFrom(step.start), inside.begin() + ops.firstFrom(step.end), true);
    return inside;
}

} // namespace

std::string_view keyOf(Grouping grouping)
{
    constexpr std::array<std::string_view, allGroupings.size()> keys{"type", "name",   "shape",
                                                                     "unit", "family", "framework-op"};
    return keys[static_cast<std::size_t>(grouping)];
}

Hotspots findHotspots(const DeviceFigures& figures, const HotspotQuery& query)
{
    const OpTable& ops = figures.device->ops;
    const Row first = query.range ? ops.firstFrom(query.range->start) : 0;
    const Row last = query.range ? ops.firstFrom(query.range->end) : static_cast<Row>(ops.size());
    const bool perStep = figures.perStep && !query.range;
    const std::vector<bool> isTypical = perStep ? startsInTypicalSteps(figures) : std::vector<bool>();

    Hotspots result{.by = query.by};
    tsl::robin_map<GroupKey, std::size_t, GroupKeyHash> groups;
    OpFamilies families(figures.device);
    Nanos whole = 0;
    Nanos wholeCompute = 0;
    // For each row; unknown while it has only collectives.
    std::vector<std::optional<Nanos>> computeTimes;
    for (Row row = first; row < last; ++row) {
        stopIfCancelled(row);
        whole += ops.duration[row];
        const bool computes = figures.collectiveOps.count == 0 || families(row) != Family::Communication;
        wholeCompute += computes ? ops.duration[row] : 0;
        result.hasCollectives = result.hasCollectives || !computes;
        if (query.unit && ops.unit[row] != *query.unit)
            continue;
        const auto [group, isNew] =
            groups.try_emplace(groupOf(ops, row, query.by, families), result.rows.size());
        if (isNew) {
            computeTimes.emplace_back();
            result.rows.push_back({.name = groupName(figures.device, group->first, query.by),
                                   .unit = ops.unit[row],
                                   .perStep = perStep ? std::optional<Nanos>(0) : std::nullopt});
        }
        Hotspot& hotspot = result.rows[group->second];
        hotspot.ops.push_back(row);
        hotspot.time += ops.duration[row];
        if (computes)
            computeTimes[group->second] = computeTimes[group->second].value_or(0) + ops.duration[row];
        if (perStep && isTypical[row])
            *hotspot.perStep += ops.duration[row];
    }
    for (std::size_t index = 0; index < computeTimes.size(); ++index) {
        if (computeTimes[index])
            result.rows[index].computeShare = shareOf(*computeTimes[index], wholeCompute);
    }
    std::erase_if(result.rows,
                  [&](const Hotspot& hotspot) { return !containsNoCase(hotspot.name, query.text); });

    std::vector<Nanos> durations;
    for (Hotspot& hotspot : result.rows) {
        stopIfCancelled();
        measureSpread(hotspot, ops, durations);
        hotspot.share = shareOf(hotspot.time, whole);
        if (perStep)
            *hotspot.perStep /= std::ssize(figures.typicalRanges);
        for (Tally* tally : {&result.total, &result.units[indexOf(hotspot.unit)]}) {
            tally->count += std::ssize(hotspot.ops);
            tally->time += hotspot.time;
        }
    }
    std::ranges::sort(result.rows, {}, [](const Hotspot& row) {
        return std::tuple(-row.time, std::string_view(row.name), row.unit);
    });
    return result;
}

std::vector<TypeTally> groupAverages(const Capture& capture, std::optional<int> device, Grouping by)
{
    std::map<std::string_view, Tally> groups;
    for (const OpAverage& average : capture.averages) {
        if (average.device == device.value_or(capture.averages.front().device))
            groups[capture.strings[by == Grouping::Name ? average.name : average.type]].add(average.time);
    }
    std::vector<TypeTally> rows;
    rows.reserve(groups.size());
    for (const auto& [name, tally] : groups)
        rows.push_back({std::string(name), tally});
    std::ranges::stable_sort(rows, std::greater(), [](const TypeTally& row) { return row.tally.time; });
    return rows;
}

} // namespace npuscope
