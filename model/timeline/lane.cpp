#include "timeline/lane.h"

#include <bit>
#include <cmath>
#include <functional>
#include <queue>

namespace npuscope {
namespace {

template <class T>
using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

} // namespace

Lane::Lane(std::span<const Nanos> starts, std::span<const Nanos> durations, std::span<const Row> rows)
    : m_starts(starts), m_durations(durations), m_size(rows.size())
{
    // Each event takes the highest free level, which for nested calls is their depth.
    MinHeap<std::pair<Nanos, std::size_t>> taken;
    MinHeap<std::size_t> free;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const Row row = rows[index];
        for (; !taken.empty() && taken.top().first <= starts[row]; taken.pop())
            free.push(taken.top().second);
        if (free.empty()) {
            free.push(m_levels.size());
            m_levels.push_back({starts, durations});
        }
        std::vector<Row>& level = m_levels[free.top()].rows;
        // A level that grows step by step leaves its old copies in memory. So room is reserved on the guess
        // that the lane goes on as it began.
        if (level.size() == 4096)
            level.reserve(level.size() * rows.size() / index * 5 / 4);
        appendTo(level, row);
        taken.emplace(range(row).end, free.top());
        free.pop();
    }
    for (Level& level : m_levels) {
        level.buildSums();
        level.buildGrid();
    }
}

void Lane::Level::buildSums()
{
    sums.reserve(rows.size() / eventsPerSum + 1);
    sums.push_back(0);
    Nanos busy = 0;
    for (std::size_t count = 1; count <= rows.size(); ++count) {
        busy += duration(count - 1);
        if (count % eventsPerSum == 0)
            sums.push_back(busy);
    }
}

Nanos Lane::Level::busyBefore(std::size_t index) const
{
    Nanos busy = sums[index / eventsPerSum];
    for (std::size_t event = index - index % eventsPerSum; event < index; ++event)
        busy += duration(event);
    return busy;
}

std::size_t Lane::Level::middleOf(std::size_t first, std::size_t last) const
{
    if (last <= first + 1)
        return first;
    const Nanos half = (busyBefore(first) + busyBefore(last)) / 2;
    const auto after = std::upper_bound(sums.begin() + first / eventsPerSum + 1,
                                        sums.begin() + (last - 1) / eventsPerSum + 1, half);
    std::size_t event = (after - sums.begin() - 1) * eventsPerSum;
    for (Nanos busy = *(after - 1); event + 1 < last && busy + duration(event) <= half; ++event)
        busy += duration(event);
    return event;
}

void Lane::Level::buildGrid()
{
    if (rows.size() < 4096)
        return;
    const auto span = static_cast<std::uint64_t>(end(rows.size() - 1) - start(0));
    gridShift = static_cast<int>(std::bit_width(span / (rows.size() / 6)));
    grid.resize((span >> gridShift) + 2);
    std::size_t next = 0;
    for (std::size_t point = 0; point < grid.size(); ++point) {
        const Nanos time = start(0) + static_cast<Nanos>(point << gridShift);
        while (next < rows.size() && start(next) < time)
            ++next;
        grid[point] = {busyUntil(next, time), static_cast<std::uint32_t>(next),
                       rows[std::max<std::size_t>(next, 1) - 1]};
    }
}

void Lane::Level::drawFromGrid(TimeRange view, int width, std::vector<LaneMark>& marks) const
{
    const double perPixel = std::ldexp(static_cast<double>(view.length()) / width, -gridShift);
    const double first = std::ldexp(static_cast<double>(view.start - start(0)), -gridShift);
    // Gathered first, so that the processor waits for many of them at once.
    std::vector<GridPoint> edges(width + 1);
    const auto pointAt = [&](int pixel) {
        return static_cast<Nanos>(std::max(first + pixel * perPixel + 0.5, 0.0));
    };
    for (int pixel = 0; pixel <= width; ++pixel)
        edges[pixel] = grid[std::min<std::size_t>(pointAt(pixel), grid.size() - 1)];
    for (int pixel = 0; pixel < width; ++pixel) {
        const GridPoint& from = edges[pixel];
        const GridPoint& to = edges[pixel + 1];
        if (to.next == from.next && to.busy == from.busy)
            continue;
        const Nanos length = std::max<Nanos>(1, pointAt(pixel + 1) - pointAt(pixel)) << gridShift;
        const float fill = static_cast<float>(to.busy - from.busy) / static_cast<float>(length);
        // One event fills the whole pixel.
        const bool isWide = to.next == from.next && to.busy - from.busy == length;
        if (isWide && !marks.empty() && !marks.back().folded && marks.back().row == to.row)
            ++marks.back().right;
        else
            marks.emplace_back() = {pixel, pixel + 1, to.row, std::min(fill, 1.0F), !isWide};
    }
}

/// The first event that starts at or after `time`. It gallops from `hint`, as the next pixel's is near.
std::size_t Lane::Level::firstFrom(Nanos time, std::size_t hint) const
{
    if (hint >= rows.size() || start(hint) >= time)
        return std::min(hint, rows.size());
    std::size_t stride = 1;
    while (hint + stride < rows.size() && start(hint + stride) < time) {
        hint += stride;
        stride *= 4;
    }
    return std::ranges::lower_bound(rows.begin() + hint, rows.begin() + std::min(hint + stride, rows.size()),
                                    time, {}, [this](Row row) { return starts[row]; }) -
           rows.begin();
}

/// `next` is `firstFrom(time)`.
Nanos Lane::Level::busyUntil(std::size_t next, Nanos time) const
{
    return next == 0 ? 0 : busyBefore(next) - std::max<Nanos>(0, end(next - 1) - time);
}

Nanos Lane::busy(std::size_t level, TimeRange range) const
{
    const Level& events = m_levels[level];
    return events.busyUntil(events.firstFrom(range.end), range.end) -
           events.busyUntil(events.firstFrom(range.start), range.start);
}

std::span<const Row> Lane::within(std::size_t level, TimeRange range) const
{
    const Level& events = m_levels[level];
    std::size_t first = events.firstFrom(range.start);
    const std::size_t last = events.firstFrom(range.end, first);
    if (first > 0 && events.end(first - 1) > range.start)
        --first;
    return std::span(events.rows).subspan(first, last - first);
}

std::optional<Row> Lane::at(std::size_t level, Nanos time, Nanos slack) const
{
    const Level& events = m_levels[level];
    const std::size_t next = events.firstFrom(time + 1);
    std::optional<Row> best;
    if (next > 0) {
        const Nanos gap = time - events.end(next - 1);
        if (gap <= slack) {
            best = events.rows[next - 1];
            slack = gap;
        }
    }
    if (next < events.rows.size() && events.start(next) - time <= slack)
        best = events.rows[next];
    return best;
}

std::optional<std::size_t> Lane::indexIn(const Level& level, Row row) const
{
    for (std::size_t index = level.firstFrom(m_starts[row]);
         index < level.rows.size() && level.start(index) == m_starts[row]; ++index) {
        if (level.rows[index] == row)
            return index;
    }
    return std::nullopt;
}

std::optional<std::size_t> Lane::levelOf(Row row) const
{
    for (std::size_t level = 0; level < m_levels.size(); ++level) {
        if (indexIn(m_levels[level], row))
            return level;
    }
    return std::nullopt;
}

std::optional<Row> Lane::neighbour(Row row, int offset) const
{
    for (const Level& level : m_levels) {
        if (const auto index = indexIn(level, row)) {
            const std::ptrdiff_t wanted = static_cast<std::ptrdiff_t>(*index) + offset;
            return wanted >= 0 && wanted < std::ssize(level.rows) ? std::optional(level.rows[wanted])
                                                                  : std::nullopt;
        }
    }
    return std::nullopt;
}

void Lane::draw(std::size_t level, TimeRange view, int width, std::vector<LaneMark>& marks) const
{
    marks.clear();
    if (width <= 0 || view.length() <= 0)
        return;
    marks.reserve(width);
    const Level& events = m_levels[level];
    const double perPixel = static_cast<double>(view.length()) / width;
    if (!events.grid.empty() && perPixel >= std::ldexp(1.0, events.gridShift) &&
        within(level, view).size() > 2 * static_cast<std::size_t>(width)) {
        events.drawFromGrid(view, width, marks);
        return;
    }
    const auto pixelOf = [&](Nanos time) {
        return static_cast<int>(
            std::clamp(static_cast<double>(time - view.start) / perPixel, 0.0, static_cast<double>(width)));
    };
    const auto timeOf = [&](int pixel) { return view.start + static_cast<Nanos>(std::ceil(pixel * perPixel)); };
    const auto isWide = [&](std::size_t event) {
        return static_cast<double>(events.duration(event)) >= 2 * perPixel;
    };

    std::size_t index = events.firstFrom(view.start);
    if (index > 0 && events.end(index - 1) > view.start)
        --index;
    int nextPixel = 0;
    while (index < events.rows.size() && events.start(index) < view.end) {
        const int left = std::max(std::min(pixelOf(events.start(index)), width - 1), nextPixel);
        if (left >= width)
            return;
        if (isWide(index)) {
            nextPixel = std::max(left + 1, pixelOf(events.end(index)));
            marks.push_back({left, nextPixel, events.rows[index]});
            ++index;
            continue;
        }
        // Fold all that starts in this pixel, short of a last event wide enough to stand alone.
        const TimeRange pixel{timeOf(left), timeOf(left + 1)};
        const std::size_t next = std::max(index + 1, events.firstFrom(pixel.end, index));
        const Nanos busyBeforePixel =
            events.busyUntil(std::min(next, events.firstFrom(pixel.start, index)), pixel.start);
        const Nanos busyInPixel = events.busyUntil(next, pixel.end) - busyBeforePixel;
        const std::size_t end = isWide(next - 1) ? next - 1 : next;
        // The event at the middle of the busy time is most likely the one that fills the pixel.
        const std::size_t middle = events.middleOf(index, end);
        const auto fill = static_cast<float>(static_cast<double>(busyInPixel) /
                                             static_cast<double>(std::max<Nanos>(1, pixel.length())));
        marks.emplace_back() = {left, left + 1, events.rows[middle], std::clamp(fill, 0.0F, 1.0F), true};
        nextPixel = left + 1;
        // An event that runs on into the next pixel is drawn there too.
        const bool spills = end == next && events.end(end - 1) > pixel.end;
        index = spills ? end - 1 : end;
    }
}

} // namespace npuscope
