#include "timeline/range_statistics.h"

#include "base/statistics.h"

namespace npuscope {
namespace {

struct RangeLine {
    std::string_view name;
    std::optional<Unit> unit;
    Tally tally;
    EventRef longest;
    Nanos longestTime = -1;
};

} // namespace

RangeStatistics measureRange(const DeviceView& view, TimeRange range)
{
    std::vector<const LaneEntry*> lanes;
    lanes.reserve(view.byUnit.size());
    for (const LaneEntry& entry : view.byUnit)
        lanes.push_back(&entry);
    for (const LaneGroup& group : view.groups) {
        for (const LaneEntry& entry : group.entries) {
            if (entry.lane && view.byUnit.empty())
                lanes.push_back(&entry);
        }
    }

    RangeStatistics result;
    std::vector<RangeLine> lines;
    tsl::robin_map<std::size_t, std::size_t> lineOf;
    for (const LaneEntry* entry : lanes) {
        for (std::size_t level = 0; level < entry->lane->levelCount(); ++level) {
            stopIfCancelled();
            for (const Row row : entry->lane->within(level, range)) {
                const EventRef event{entry->track, row};
                const std::optional<Unit> unit =
                    event.isOp() ? std::optional(view.ops().unit[row]) : std::nullopt;
                const auto [found, isNew] = lineOf.try_emplace(indexOf(view.labelOf(event)) * unitCount +
                                                                   indexOf(unit.value_or(Unit::Other)),
                                                               lines.size());
                if (isNew)
                    lines.push_back({view.capture->strings[view.labelOf(event)], unit});
                RangeLine& line = lines[found->second];
                const Nanos clipped = range.overlapWith(entry->lane->range(row));
                line.tally.add(clipped);
                result.summed.add(clipped);
                if (clipped > line.longestTime) {
                    line.longest = event;
                    line.longestTime = clipped;
                }
            }
        }
    }
    std::ranges::sort(lines, {},
                      [](const RangeLine& line) { return std::tuple(-line.tally.time, line.name, line.unit); });
    result.table = tabulate<RangeLine>(
        lines, {
                   {"name", Quantity::Text, [](const RangeLine& line) { return std::string(line.name); }},
                   {"unit", Quantity::Unit, [](const RangeLine& line) { return cellOf(line.unit); }},
                   {"count", Quantity::Count, [](const RangeLine& line) { return line.tally.count; }},
                   {"summed_ns", Quantity::Time, [](const RangeLine& line) { return line.tally.time; }},
                   {"share", Quantity::Share,
                    [&](const RangeLine& line) { return shareOf(line.tally.time, result.summed.time); }},
                   {"max_ns", Quantity::Time, [](const RangeLine& line) { return line.longestTime; }},
               });
    for (const RangeLine& line : lines)
        result.longest.push_back(line.longest);
    result.busy = view.figures ? view.figures->activity.busy().within(range) : 0;
    return result;
}

} // namespace npuscope
