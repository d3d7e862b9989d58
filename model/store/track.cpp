#include "store/track.h"

#include "base/strings.h"

#include <cstring>

namespace npuscope {

namespace {

struct LaneWords {
    std::string_view stored;
    std::string_view messageId;
};

/// In the order of `LaneKind`.
constexpr LaneWords laneWords[] = {{"Process ", "track.process"},
                                   {"Thread ", "track.thread"},
                                   {"Stream ", "track.stream"},
                                   {"Plane ", "track.plane"},
                                   {"Framework ops, rank ", "track.framework-ops"},
                                   {"Task log", "track.task-log"}};

} // namespace

std::string laneName(LaneKind kind, std::string_view number)
{
    return std::string(laneWords[static_cast<std::size_t>(kind)].stored).append(number);
}

std::string laneName(LaneKind kind, std::int64_t number)
{
    return laneName(kind, std::to_string(number));
}

Message titleOfLane(std::string_view name)
{
    for (const auto& [stored, messageId] : laneWords) {
        if (name == stored ||
            (stored.ends_with(' ') && name.starts_with(stored) && allDigits(name.substr(stored.size()))))
            return Message(messageId, name.substr(stored.size()));
    }
    return asText(name);
}

void SliceTable::keep(std::span<const Row> rows)
{
    keepRowsOfAll(rows, start, duration, name, category, args, sentBy);
}

std::vector<Row> SliceTable::sortingOrder() const
{
    return orderIfUnsorted(size(), [this](Row a, Row b) {
        return start[a] != start[b] ? start[a] < start[b] : duration[a] > duration[b];
    });
}

void SliceTable::sort()
{
    if (const std::vector<Row> order = sortingOrder(); !order.empty())
        keep(order);
}

void SliceTable::findParents()
{
    std::vector<Row>& distances = rowsToParent.values();
    distances.assign(size(), 0);
    std::vector<std::pair<Row, Nanos>> open;
    for (Row row = 0; row < size(); ++row) {
        const Nanos end = start[row] + duration[row];
        while (!open.empty() && (open.back().second < end || open.back().second <= start[row]))
            open.pop_back();
        distances[row] = open.empty() ? 0 : row - open.back().first;
        open.emplace_back(row, end);
    }
}

std::optional<Row> SliceTable::innermostAt(Nanos time) const
{
    const auto next = static_cast<Row>(std::ranges::upper_bound(start, time) - start.begin());
    std::optional<Row> row = next == 0 ? std::nullopt : std::optional(next - 1);
    while (row && range(*row).end <= time && start[*row] != time)
        row = parentOf(*row);
    return row;
}

std::optional<Row> SliceTable::innermostWith(SliceRole wanted, Row row) const
{
    std::optional<Row> found = row;
    while (found && role[*found] != wanted)
        found = parentOf(*found);
    return found;
}

Row SliceTable::nextWith(SliceRole wanted, Row from) const
{
    const std::vector<SliceRole>& stored = role.values();
    if (from < stored.size()) {
        const auto* found = static_cast<const SliceRole*>(
            std::memchr(&stored[from], static_cast<int>(wanted), stored.size() - from));
        from = static_cast<Row>(found ? found - stored.data() : stored.size());
    }
    // The rows after the stored ones have the default role.
    return from < stored.size() || wanted == SliceRole{} ? from : static_cast<Row>(size());
}

Row SliceTable::firstAfter(Row row) const
{
    return static_cast<Row>(std::lower_bound(start.begin() + row + 1, start.end(), range(row).end) -
                            start.begin());
}

} // namespace npuscope
