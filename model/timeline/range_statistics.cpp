#include "timeline/range_statistics.h"

#include <tuple>

namespace npuscope {

RangeStatistics measureRange(const DeviceView& view, TimeRange range, bool ofHost)
{
    std::vector<const LaneEntry*> lanes;
    lanes.reserve(view.lanes().byUnit.size());
    if (!ofHost) {
        for (const LaneEntry& entry : view.lanes().byUnit)
            lanes.push_back(&entry);
    }
    for (const LaneGroup& group : view.lanes().groups) {
        for (const LaneEntry& entry : group.entries) {
            if (entry.lane &&
                (view.lanes().byUnit.empty() || (ofHost && !view.capture->tracks[*entry.track].device)))
                lanes.push_back(&entry);
        }
    }

    RangeStatistics result;
    std::vector<RangeLine>& lines = result.lines;
    tsl::robin_map<std::size_t, std::size_t> lineOf;
    for (const LaneEntry* entry : lanes) {
        for (std::size_t level = 0; level < entry->lane->levelCount(); ++level) {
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

    result.busy = view.figures ? view.figures->activity.busy().within(range) : 0;
    return result;
}

} // namespace npuscope
