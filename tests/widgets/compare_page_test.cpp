#include "charts/chart.h"
#include "comparing/waterfall.h"
#include "present/quantities.h"
#include "support/samples.h"
#include "timeline/timeline_view.h"
#include "widgets/driver.h"

#include <QLabel>

namespace npuscope::test {
namespace {

struct CompareFixture {
    Driver app{{demoRun("gpu"), demoRun("slow"), demoRun("fixed")}};
    TimelineView& timeline = app.find<TimelineView>();
    const TimelineScene& scene = timeline.scene();
    TableView& ops = app.find<TableView>("Op differences");

    std::string verdict() { return app.find<QLabel>("verdict").text().toStdString(); }

    /// The longest op of that type in the step that a side shows.
    SideEvent longestOf(std::size_t side, std::string_view type) const
    {
        const DeviceView& view = *scene.sides[side].view;
        std::optional<Row> longest;
        for (Row row = view.ops().firstFrom(scene.sides[side].window->start);
             view.ops().start[row] < scene.sides[side].window->end; ++row) {
            if (view.capture->strings[view.ops().type[row]].find(type) != std::string_view::npos &&
                (!longest || view.ops().duration[row] > view.ops().duration[*longest]))
                longest = row;
        }
        return {side, EventRef::op(*longest)};
    }
};

} // namespace

TEST_CASE_METHOD(CompareFixture, "the waterfall runs from one step time to the other, and a bar opens its ops")
{
    CHECK(verdict() == "slow is 6.6× slower than gpu: 574 ms against 87.1 ms a step");
    auto& waterfall = app.find<Waterfall>();
    const std::vector<BarList::Bar>& bars = waterfall.bars();
    for (std::size_t bar = 1; bar + 1 < bars.size(); ++bar)
        CHECK(bars[bar].pieces.front().from == bars[bar - 1].pieces.back().to);
    CHECK(bars[bars.size() - 2].pieces.back().to == bars.back().pieces.back().to);
    CHECK(bars[1].title == "Data movement on AI CPU");

    app.click(waterfall, waterfall.rowRect(1).center());
    CHECK(columnOf(ops, "name") == Lines{"ConcatV2", "StridedSlice", "TransData"});
    app.clickRow(ops, 0);
    CHECK(columnOf(app.find<TableView>("Kernels of both runs"), "kernel") ==
          Lines{"tensorflow::concat_fixed_kernel<float, int>", "ConcatV2"});
    app.clickButton("Show all");
    CHECK(columnOf(ops, "name").size() == 16);
}

TEST_CASE_METHOD(CompareFixture, "sides swap, and each takes another run, step or dragged range")
{
    app.clickButton("Swap");
    CHECK(verdict().starts_with("gpu is 6.6× faster than slow"));
    app.choose("New run", "fixed");
    CHECK(columnOf(ops, "remark")[2] == "AI CPU → AI Core");
    app.choose("Base step or range", "Step 2");
    CHECK(verdict() == Holding{"against 357 s a step"});
    app.choose("Base step or range", "Whole capture");
    CHECK(verdict().starts_with("Uncertain"));
    CHECK(app.text() == Holding{"One side is a step and the other a whole capture"});

    app.choose("Base step or range", "Typical step");
    app.drag(*timeline.viewport(), {400, 10}, {450, 10});
    const Nanos dragged = scene.range->length();
    app.choose("Base step or range", "Dragged range");
    CHECK(verdict() == Holding{"against " + formatDuration(dragged)});
}

TEST_CASE_METHOD(CompareFixture,
                 "both timelines share one axis; an op lights up its counterparts, and L and R align two")
{
    CHECK(scene.sides[0].window->start == scene.sides[0].origin);
    CHECK(scene.sides[1].window->start == scene.sides[1].origin);
    const SideEvent kernel = longestOf(0, "TopK");
    const SideEvent fallback = longestOf(1, "TopK");
    app.click(*timeline.viewport(), scene.boxOf(fallback)->center().toPoint());
    CHECK(scene.sides[0].highlight->has(*scene.sides[0].view, kernel.event));
    CHECK(scene.sides[0].highlight->hits.size() == 200);
    CHECK(ops.currentRow() == 2U);

    app.wheel(*timeline.viewport(), scene.boxOf(kernel)->center().toPoint(), 6, Qt::ControlModifier);
    app.click(*timeline.viewport(), scene.boxOf(kernel)->center().toPoint());
    QTest::keyClick(&timeline, Qt::Key_L);
    CHECK(scene.rangeOf(kernel).start == scene.rangeOf(fallback).start);
    QTest::keyClick(&timeline, Qt::Key_R);
    CHECK(scene.rangeOf(kernel).end == scene.rangeOf(fallback).end);
}

TEST_CASE_METHOD(CompareFixture, "charts overlay both runs, and what differs is listed")
{
    auto& steps = app.find<Chart>("Step time");
    CHECK(app.hover(steps, steps.pointAt(1)) == Holding{"slow, step 2: 357 s"});
    auto& utilization = app.find<Chart>("Utilization");
    CHECK(app.hover(utilization, utilization.pointAt(20e6)) == Holding{"slow: 0 %"});
    app.clickTab("What differs");
    CHECK(columnOf(app.find<TableView>("What differs"), "state").front() == "same");
}

TEST_CASE_METHOD(CompareFixture, "leftovers are paired by hand, and unpaired")
{
    const Lines names = columnOf(ops, "name");
    app.clickRow(ops, static_cast<int>(std::ranges::find(names, "TransData") - names.begin()));
    app.clickButton("Pair with…");
    app.chooseAction("_Recv");
    CHECK(columnOf(ops, "name").size() == names.size() - 1);
    CHECK(app.text() == Holding{"100 % paired"});
    app.clickButton("Unpair…");
    app.chooseAction("Unpair");
    CHECK(columnOf(ops, "name") == names);
    app.choose("Pair ops", "By family");
    CHECK(columnOf(ops, "name").front() == "Data movement");
}

TEST_CASE("a job on its own compares rank against rank")
{
    const Scratch folder(torchNpuJob(2));
    Driver app({folder.path()});
    app.goTo("Compare");
    CHECK(app.text() == Holding{"rank 1, device 0 is no faster or slower than rank 0, device 0"});
    auto& memory = app.find<Chart>("Memory");
    CHECK(app.hover(memory, memory.pointAt(250'000)) == Holding{"rank 1, device 0: 3.00 MiB"});
    app.choose("New rank", "rank 0");
    CHECK(app.text() == Holding{"Open a second run"});
}

} // namespace npuscope::test
