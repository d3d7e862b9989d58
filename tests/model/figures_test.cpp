#include "hotspots/hotspots.h"
#include "hotspots/placement.h"
#include "support/captures.h"
#include "support/catch.h"
#include "support/property.h"

namespace npuscope::test {
namespace {

StepTimes timesOf(const std::vector<Nanos>& durations)
{
    return figuresOf({}, stepsLasting(durations))->steps;
}

} // namespace

TEST_CASE("each instant of a step belongs to the first part that applies", "[model]")
{
    const FiguresPtr figures = figuresOf({{0, 20},
                                          {10, 40, Unit::AiCpu, "TopK"},
                                          {30, 50, Unit::AiCpu, "GetNext"},
                                          {0, 65, Unit::Communication},
                                          {60, 72, Unit::Memory}},
                                         {{0, 100}});
    CHECK(figures->stepParts[0]->time == std::array<Nanos, 6>{20, 20, 10, 15, 7, 28});
    CHECK(figures->activity.busy().total() == 72);
    CHECK(figures->total == Tally{5, 147});
}

TEST_CASE("an AI CPU task that schedules a core op of its own name is core time", "[model]")
{
    const FiguresPtr figures = figuresOf(
        {{0, 30, Unit::AiCpu, "Kernel"}, {10, 20, Unit::Mix, "Kernel"}, {50, 60, Unit::AiCpu, "Kernel"}});
    CHECK((*figures->typicalParts)[Part::Core] == 30);
    CHECK((*figures->typicalParts)[Part::AiCpu] == 10);
}

TEST_CASE("the parts of any range agree with a count nanosecond by nanosecond", "[model]")
{
    CHECK(holds([] {
        const FiguresPtr figures = figuresOf(randomOps());
        const OpTable& ops = figures->device->ops;
        const TimeRange range{anyBetween(-5, 100), anyBetween(100, 280)};
        Parts counted;
        for (Nanos time = range.start; time < range.end; ++time) {
            Part first = Part::Idle;
            for (Row row = 0; row < ops.size(); ++row)
                first = ops.range(row).contains(time) ? std::min(first, figures->activity.partOf(row)) : first;
            ++counted[first];
        }
        RC_ASSERT(figures->activity.parts(range).time == counted.time);
    }));
}

TEST_CASE("leading slow steps are warm-up, up to a limit", "[model]")
{
    CHECK(timesOf({900, 700, 100, 100, 100, 100, 400}).warmup == std::vector<std::size_t>{0, 1});
    CHECK(timesOf({150, 100, 100}).warmup.empty());
    CHECK(timesOf({900}).warmup.empty());
    CHECK(timesOf({900, 900, 900, 900, 100, 100, 100, 100, 100}).warmup.size() == 3);
}

TEST_CASE("the typical step is the mean of the middle half, rounded down", "[model]")
{
    CHECK(timesOf({101, 5, 100, 104, 100, 9000, 102, 103}).typical == 101);
    CHECK(timesOf({100, 101}).typical == 100);
    CHECK_FALSE(timesOf({}).typical);
}

TEST_CASE("where any step is covered, figures come from those alone", "[model]")
{
    const FiguresPtr figures = figuresOf({{10, 43}, {110, 144}}, stepsLasting({100, 103, 500, 500, 500}));
    CHECK(figures->steps.typical == 101);
    CHECK(figures->coveredRange() == TimeRange{0, 203});
    CHECK_FALSE(figures->stepParts[2]);
    CHECK(figures->typicalParts->total() == 101);
}

TEST_CASE("a peak is a run of bins at or above half the highest", "[model]")
{
    // Bins are 10 long. The op at 800 fills under half of its bin.
    std::vector<OpSpec> ops;
    for (const Nanos step : {0, 1000, 2000}) {
        for (const TimeRange op : {TimeRange{100, 200}, {500, 535}, {800, 804}})
            ops.push_back({step + op.start, step + op.end});
    }
    const Peaks peaks = *figuresOf(ops, stepsLasting({1000, 1000, 1000}))->peaks;
    CHECK(peaks.all.size() == 6);
    CHECK(peaks.all[1].range == TimeRange{500, 540});
    CHECK(peaks.height == 1);
    CHECK(peaks.length == 70);
    CHECK(peaks.period == 400);
}

TEST_CASE("peaks are called typical only if they are alike", "[model]")
{
    // Each capture is 1,000 ns long, so a bin is 1 ns.
    const auto summary = [](const std::vector<OpSpec>& ops) { return summaryOf(*figuresOf(ops)->peaks); };
    CHECK(summary({{0, 100}, {300, 400}, {600, 700}, {900, 1000}}) == Holding{"for 100 ns, every 300 ns"});
    CHECK(summary({{0, 2}, {10, 120}, {130, 140}, {300, 1000}}) == Holding{"last from 2 ns to 700 ns"});
    CHECK(summary({{0, 10}, {20, 30}, {120, 130}, {990, 1000}}) == Holding{"for 10 ns, at uneven intervals"});
}

TEST_CASE("hotspots have a row for each name and unit, largest first", "[model]")
{
    const FiguresPtr figures = figuresOf({{0, 400, Unit::AiCpu, "Cast"},
                                          {1000, 1010, Unit::AiCore, "Cast", "", "8"},
                                          {1010, 1040, Unit::AiCore, "Cast", "", "9"},
                                          {1100, 1120, Unit::AiCore, "Cast", "", "9"},
                                          {1200, 1240, Unit::AiCore, "Conv2D"}},
                                         stepsLasting({1000, 100, 100, 100}));
    const Hotspots all = findHotspots(*figures, {});
    REQUIRE(all.rows.size() == 3);
    CHECK(all.total == figures->total);
    const Hotspot& cast = all.rows[1];
    CHECK(std::tuple(cast.name, cast.unit, cast.time, cast.min, cast.median, cast.p90) ==
          std::tuple("Cast", Unit::AiCore, 60, 10, 20, 30));
    CHECK(cast.share == 0.12);
    CHECK(cast.perStep == 20);
    CHECK(all.rows[0].perStep == 0);

    CHECK(findHotspots(*figures, {.by = Grouping::Shape, .unit = Unit::AiCore}).rows[0].name == "Cast [9]");
    CHECK(findHotspots(*figures, {.by = Grouping::Family, .text = "CONV"}).rows[0].share == 0.08);
    const Hotspots step = findHotspots(*figures, {.by = Grouping::Unit, .range = TimeRange{1000, 1100}});
    CHECK(step.rows[0].name == "ai_core");
    CHECK(step.total == Tally{2, 40});
    CHECK_FALSE(step.rows[0].perStep);
}

TEST_CASE("a type that ran on the AI CPU and on a core comes first in the placement", "[model]")
{
    const Placement placement = analysePlacement(*figuresOf({{0, 90, Unit::AiCpu, "TopK"},
                                                             {90, 95, Unit::AiCpu, "Cast"},
                                                             {100, 101, Unit::AiVector, "Cast"},
                                                             {110, 190, Unit::Communication, "AllReduce"}},
                                                            stepsLasting({100, 100})));
    REQUIRE(placement.types.size() == 2);
    CHECK(placement.types[0].type == "Cast");
    CHECK(placement.types[0].onBoth());
    CHECK_FALSE(placement.types[1].onBoth());
    CHECK(placement.steps[0][indexOf(Unit::AiCpu)] == Tally{2, 95});
}

} // namespace npuscope::test
