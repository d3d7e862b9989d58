#include "charts/bar_list.h"
#include "charts/chart.h"
#include "present/quantities.h"
#include "support/layered_trace.h"
#include "support/samples.h"
#include "timeline/timeline_view.h"
#include "trees/flame_graph.h"
#include "trees/tree_view.h"
#include "widgets/driver.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QSplitter>

namespace npuscope::test {
namespace {

struct CompareFixture {
    Driver app{{demoRun("gpu"), demoRun("slow"), demoRun("fixed")}};
    TimelineView& timeline = showPair();
    const TimelineScene& scene = timeline.scene();
    TableView& ops = app.find<TableView>("Op differences");

    TimelineView& showPair()
    {
        app.clickTab("Two runs");
        return app.find<TimelineView>();
    }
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

TEST_CASE_METHOD(CompareFixture,
                 "the bars add up to the difference and fill their room, and a bar opens its ops")
{
    CHECK(verdict() == "slow is 6.6× slower than gpu: 87.1 ms → 574 ms per step");
    auto& causes = app.find<BarList>("What makes the difference");
    const std::vector<BarList::Bar>& bars = causes.bars();
    const auto sumOfBars = [&] {
        double sum = 0;
        for (const BarList::Bar& bar : bars)
            sum += bar.pieces.back().to;
        return formatChange(std::llround(sum));
    };
    CHECK(app.text() == Holding{"Why " + sumOfBars()});
    CHECK(bars[0].title == "Data movement on AI CPU");
    CHECK(causes.pieceRect(0, bars[0].pieces.front()).width() > causes.width() / 5.0);

    app.click(causes, causes.rowRect(0).center());
    CHECK(columnOf(ops, "name") == Lines{"ConcatV2", "StridedSlice", "TransData"});
    app.clickRow(ops, 0);
    CHECK(columnOf(app.find<TableView>("Kernels of both runs"), "kernel") ==
          Lines{"ConcatV2", "tensorflow::concat_fixed_kernel<float, int>"});
    app.clickButton("Show all");
    CHECK(columnOf(ops, "name").size() == 16);
    app.clickTab("Time use");
    CHECK(bars[0].title == "Exposed AI CPU");
    CHECK(app.text() == Holding{"Why " + sumOfBars()});
    app.click(causes, causes.rowRect(0).center());
    CHECK(columnOf(ops, "name") == Lines{"ConcatV2", "StridedSlice", "TopK"});
}

TEST_CASE_METHOD(CompareFixture, "sides swap, and each takes another run, step or dragged range")
{
    app.clickButton("Swap");
    CHECK(verdict().starts_with("gpu is 6.6× faster than slow"));
    app.choose("New run", "fixed");
    CHECK(columnOf(ops, "remark")[2] == "AI CPU → AI Core");
    app.choose("Base step or range", "Step 2");
    CHECK(verdict() == Holding{"357 s → "});
    app.choose("Base step or range", "Whole capture");
    CHECK(verdict().starts_with("Uncertain"));
    CHECK(app.text() == Holding{"One side is a step and the other a whole capture"});

    app.choose("Base step or range", "Typical step");
    app.drag(*timeline.viewport(), {400, 10}, {450, 10});
    const Nanos dragged = scene.range->length();
    app.choose("Base step or range", "Dragged range");
    CHECK(verdict() == Holding{formatDuration(dragged) + " → "});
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
    app.clickTab("Charts");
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
    app.clickTab("Charts");
    auto& memory = app.find<Chart>("Memory");
    CHECK(app.hover(memory, memory.pointAt(250'000)) == Holding{"rank 1, device 0: 3.00 MiB"});
    app.choose("New rank", "rank 0");
    CHECK(app.text() == Holding{"Open a second run"});
}

TEST_CASE_METHOD(CompareFixture,
                 "a row takes both timelines to its op, panes resize, and the verdict copies as Markdown")
{
    app.clickRow(ops, 0, true);
    REQUIRE((scene.sides[0].selection && scene.sides[1].selection));
    const TimeRange base = scene.rangeOf({0, *scene.sides[0].selection});
    CHECK(base.start == scene.rangeOf({1, *scene.sides[1].selection}).start);
    CHECK(scene.viewport.range().contains(base.start));
    app.clickButton("Zoom out");
    CHECK(scene.sides[1].window->start == scene.sides[1].origin);

    const int before = ops.height();
    QWidget& handle = *app.find<QSplitter>("compareRows").handle(1);
    app.drag(handle, {100, 5}, {100, 65});
    CHECK(ops.height() > before + 40);

    app.exportAs("Copy as Markdown");
    CHECK(QApplication::clipboard()->text().toStdString() == Holding{"## slow is 6.6× slower than gpu"});
    CHECK(QApplication::clipboard()->text().toStdString() == Holding{"| ConcatV2 |"});
    CHECK(app.text().find("Base: 50 steady steps") == std::string::npos);
    app.clickLink("› ");
    CHECK(app.text() == Holding{"Base: 50 steady steps"});
    app.clickLink("New run: 3 op types run on the AI CPU");
    CHECK(std::pair(app.page(), app.focus().run()->name) ==
          std::pair<std::string, std::string>("Overview", "slow"));
}

TEST_CASE("a module that is slower by next to nothing is not offered")
{
    Driver app({demoRun("slow"), demoRun("fixed")});
    CHECK(app.text() == Holding{"7.7× faster"});
    CHECK(app.text().find("slowed most") == std::string::npos);
}

TEST_CASE("one click leads from the verdict to the module that slowed most, and its kernels on both sides")
{
    const Scratch folder({{"a.json", layeredTrace(twoBlocks(100))}, {"b.json", layeredTrace(twoBlocks(150))}});
    Driver app({folder / "a.json", folder / "b.json"});
    app.clickLink("The module that slowed most: Linear in Block, +100 µs");
    CHECK(app.text() == Holding{"Linear · The same work, 1.5× slower"});
    CHECK(columnOf(app.find<TableView>("Kernels of both runs"), "kernel") == Lines{"gemm_150", "gemm_100"});
    // The root, Net, then Block.
    auto& flames = app.find<FlameGraph>();
    app.click(flames, flames.boxOf(2).center().toPoint());
    CHECK(app.find<CallTreeView>().currentIndex().data().toString() == "Block");
    CHECK(app.find<TimelineView>().scene().sides[1].highlight->hits.size() == 4);
    app.clickButton("As a list");
    CHECK(columnOf(app.find<TableView>("Op differences"), "rate").front() == "21.5 → 14.3 TFLOPS");
}

TEST_CASE("unequal runs open on the part that they share")
{
    const Scratch folder(
        {{"a.json", layeredTrace(twoBlocks(100, 0))}, {"b.json", layeredTrace(twoBlocks(100, 0, true))}});
    Driver app({folder / "a.json", folder / "b.json"});
    CHECK(app.text() == Holding{"only what both run is compared: forward"});
    CHECK(app.text() == Holding{"100 % paired"});
    app.clickLink("Compare all of both runs' work");
    CHECK(columnOf(app.find<TableView>("Op differences"), "name").back() == "backward_kernel");
    app.clickLink("Compare only what both run: forward");
    CHECK(app.text() == Holding{"In the part that both runs share"});
    CHECK(app.text() == Holding{"100 % paired"});
}

TEST_CASE("three runs open as a series, whose runs can be renamed, moved and compared")
{
    Driver app({demoRun("gpu"), demoRun("slow"), demoRun("fixed")});
    auto& runs = app.find<TableView>("Runs of the series");
    CHECK(columnOf(runs, "verdict") == Lines{"base", "slower", "faster"});
    CHECK(columnOf(app.find<TableView>("Ops against runs"), "name").front() == "ConcatV2");
    CHECK(app.find<BarList>("Budgets of the series").bars().size() == 3);
    auto& steps = app.find<Chart>("Step time");
    CHECK(app.hover(steps, steps.pointAt(10)) == Holding{"\nfixed "});

    app.clickRow(runs, 1);
    app.clickButton("Rename…");
    app.fillIn("Name of the run", "first try");
    app.clickButton("Move up");
    CHECK(columnOf(runs, "name") == Lines{"first try", "gpu", "fixed"});
    CHECK(app.text() == Holding{"faster than first try"});
    app.clickRow(runs, 2, true);
    CHECK(app.find<QLabel>("verdict").text().toStdString() == Holding{"faster than gpu"});
}

} // namespace npuscope::test
