#include "support/captures.h"
#include "support/catch.h"
#include "support/property.h"
#include "timeline/lane.h"

#include <random>

namespace npuscope::test {

TEST_CASE("nested calls lie at their depth and partial overlaps are stacked", "[model]")
{
    const std::vector<Nanos> starts{0, 10, 12, 30, 90, 120};
    const std::vector<Nanos> durations{100, 10, 2, 10, 20, 5};
    const Lane lane(starts, durations, allRows(starts.size()));
    std::vector<std::size_t> levels;
    for (const Row row : allRows(starts.size()))
        levels.push_back(*lane.levelOf(row));
    CHECK(levels == std::vector<std::size_t>{0, 1, 2, 1, 1, 0});
    CHECK(lane.neighbour(1, 1) == 3U);
    CHECK_FALSE(lane.neighbour(0, -1));
    CHECK(lane.at(1, 24, 5) == 1U);
    CHECK(lane.at(1, 27, 5) == 3U);
    CHECK_FALSE(lane.at(1, 60, 5));
}

TEST_CASE("a pixel that many events share is as full as they are", "[model]")
{
    const std::vector<Nanos> starts{0, 20, 50, 300};
    const std::vector<Nanos> durations{5, 20, 5, 400};
    std::vector<LaneMark> marks;
    Lane(starts, durations, allRows(starts.size())).draw(0, {0, 1000}, 10, marks);
    REQUIRE(marks.size() == 2);
    CHECK(std::tuple(marks[0].left, marks[0].right, marks[0].row, marks[0].fill) == std::tuple(0, 1, 1U, 0.3F));
    CHECK(std::tuple(marks[1].left, marks[1].right, marks[1].folded) == std::tuple(3, 7, false));
}

TEST_CASE("far zoomed out, a pixel shows what brute force finds in it or next to it", "[model]")
{
    std::mt19937 random(5);
    std::vector<Nanos> starts;
    std::vector<Nanos> durations;
    for (Nanos time = 0; starts.size() < 6000;
         time += durations.back() + static_cast<Nanos>(random() % 500 == 0 ? 90'000 : random() % 100)) {
        starts.push_back(time);
        durations.push_back(1 + static_cast<Nanos>(random() % 500 == 0 ? 90'000 : random() % 100));
    }
    const Lane lane(starts, durations, allRows(starts.size()));
    CHECK(holds([&] {
        const Nanos perPixel = anyBetween(4000, 40'000);
        const Nanos from = anyBetween(-50'000, 500'000);
        std::vector<LaneMark> marks;
        lane.draw(0, {from, from + 40 * perPixel}, 40, marks);
        for (int pixel = 0; pixel < 40; ++pixel) {
            const auto mark = std::ranges::find_if(
                marks, [&](const LaneMark& each) { return each.left <= pixel && pixel < each.right; });
            const TimeRange near{from + (pixel - 1) * perPixel, from + (pixel + 2) * perPixel};
            const auto busy = std::ranges::count_if(allRows(starts.size()),
                                                    [&](Row row) { return lane.range(row).overlaps(near); });
            RC_ASSERT((mark == marks.end() ? lane.busy(0, near) < near.length() : busy > 0));
            if (lane.busy(0, near) == near.length())
                RC_ASSERT(mark->fill == 1.0F);
            if (mark != marks.end() && mark->folded)
                RC_ASSERT(lane.range(mark->row).overlaps(near));
        }
    }));
}

TEST_CASE("the lane index agrees with brute force", "[model]")
{
    CHECK(holds([] {
        const FiguresPtr figures = figuresOf(randomOps());
        const OpTable& ops = figures->device->ops;
        const Lane lane(ops.start, ops.duration, allRows(ops.size()));
        const TimeRange view{anyBetween(-20, 100), anyBetween(101, 300)};
        const int width = anyBetween(1, 400);
        std::vector<LaneMark> marks;
        for (std::size_t level = 0; level < lane.levelCount(); ++level) {
            Nanos busy = 0;
            std::vector<Row> inView;
            for (const Row row : lane.rows(level)) {
                busy += view.overlapWith(ops.range(row));
                if (view.overlaps(ops.range(row)) || view.contains(ops.start[row]))
                    inView.push_back(row);
            }
            RC_ASSERT(lane.busy(level, view) == busy);
            RC_ASSERT(std::ranges::equal(lane.within(level, view), inView));

            // Marks are in order and inside the view, and every event has one at or next to its start.
            lane.draw(level, view, width, marks);
            for (std::size_t index = 0; index < marks.size(); ++index)
                RC_ASSERT(marks[index].left >= (index == 0 ? 0 : marks[index - 1].right) &&
                          marks[index].left < marks[index].right && marks[index].right <= width);
            for (const Row row : inView) {
                const auto pixel = std::max<Nanos>(0, ops.start[row] - view.start) * width / view.length();
                RC_ASSERT(std::ranges::any_of(marks, [&](const LaneMark& mark) {
                    return mark.left <= pixel + 1 && mark.right >= pixel;
                }));
            }
        }
    }));
}

} // namespace npuscope::test
