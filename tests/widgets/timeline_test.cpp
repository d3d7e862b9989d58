#include "base/strings.h"
#include "style/theme.h"
#include "support/layered_trace.h"
#include "support/samples.h"
#include "timeline/event_painter.h"
#include "timeline/minimap.h"
#include "timeline/step_strip.h"
#include "timeline/timeline_view.h"
#include "widgets/driver.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace npuscope::test {
namespace {

/// The timeline of `torchNpuFiles`. Ruler time is microseconds from the first step's start, times 1,000.
struct TimelineFixture {
    Scratch folder{torchNpuFiles(0)};
    Driver app{{folder.path()}};
    TimelineView& view = openTimeline();
    QWidget& canvas = *view.viewport();
    const TimelineScene& scene = view.scene();

    TimelineView& openTimeline()
    {
        app.goTo("Timeline");
        app.find<TimelineView>().setFocus();
        return app.find<TimelineView>();
    }

    const TimelineRow* lane(const QString& title) const
    {
        const auto found = std::ranges::find(scene.rows.all(), title, &TimelineRow::title);
        return found == scene.rows.all().end() ? nullptr : &*found;
    }

    QPoint at(const QString& title, Nanos micros) const
    {
        return {qRound(scene.xOf(micros * 1000)), scene.topOf(*lane(title)) + 10};
    }
    QPoint titleOf(const QString& title) const { return {40, scene.topOf(*lane(title)) + 10}; }
    TimeRange shown() const { return scene.viewport.range(); }
    std::string selected()
    {
        return app.focus().selection() ? std::string(app.focus().view()->nameOf(*app.focus().selection())) : "";
    }
};

} // namespace

TEST_CASE_METHOD(TimelineFixture,
                 "ops are drawn in their unit's colour, and hovering or clicking tells about them")
{
    const QImage picture = canvas.grab().toImage();
    CHECK(picture.pixelColor(at("AI CPU", 1405)) == theme().of(Unit::AiCpu));
    CHECK(picture.pixelColor(at("AI CPU", 1600)) == theme().card);
    CHECK(app.hover(canvas, at("AI Core", 200)) == Holding{"200 µs · AI Core"});
    app.click(canvas, at("AI Core", 200));
    for (const std::string part :
         {"200.000 µs", "Wait before\n10.000 µs on its stream; the device was idle for 10.0 µs",
          "float16 [8, 1, 32, 32, 16]", "Busiest pipeline: Cube", "aten::conv2d", "/work/model.py(12): forward",
          "train.py(3)"})
        CHECK(app.text() == Holding{part});
    app.press(Qt::Key_Q);
    CHECK_FALSE(app.text() == Holding{"Wait before"});
}

TEST_CASE_METHOD(TimelineFixture,
                 "the lanes have the room until a click opens the panel, and keep their height then")
{
    app.window().resize(1366, 728);
    finishPendingJobs();
    CHECK(canvas.height() - TimelineScene::rulerHeight >= 450);
    const QPoint convolution = at("AI Core", 200);
    const int height = lane("AI Core")->height;
    app.click(canvas, convolution);
    CHECK(app.text() == Holding{"Wait before"});
    CHECK(std::pair(at("AI Core", 200), lane("AI Core")->height) == std::pair(convolution, height));
    app.clickButton("Close panel");
    app.click(canvas, at("AI CPU", 450));
    CHECK(canvas.height() - TimelineScene::rulerHeight >= 450);
}

TEST_CASE_METHOD(TimelineFixture, "a click on a gap tells what is known of it, and the gap is no filter")
{
    CHECK(app.hover(canvas, at("AI Core", 600)) == Holding{"Idle for 200 µs"});
    app.click(canvas, at("AI Core", 600));
    for (const std::string part :
         {"The device is idle for 200 µs", "does not show which host call", "Op before\nCast"})
        CHECK(app.text() == Holding{part});
    app.goTo("Operators");
    CHECK_FALSE(app.focus().range());
    app.goTo("Timeline");
    // The AI CPU is busy here, so this is no gap of the device.
    app.click(canvas, at("AI Core", 450));
    CHECK_FALSE(app.focus().range());
}

TEST_CASE("a gap names the line of the model, and threads are named for their roles")
{
    const Scratch folder(Files{{"model.json", tracedModel()}});
    Driver app({folder / "model.json"});
    app.goTo("Timeline");
    auto& view = app.find<TimelineView>();
    const TimelineScene& scene = view.scene();
    const auto titleStarting = [&](const QString& start) {
        return std::ranges::find_if(scene.rows.all(),
                                    [&](const TimelineRow& row) { return row.title.startsWith(start); });
    };
    CHECK(titleStarting("Main thread ") != scene.rows.all().end());
    CHECK(titleStarting("Backward ") != scene.rows.all().end());
    app.click(*view.viewport(), {qRound(scene.xOf(5'000'000)), scene.topOf(*titleStarting("GPU kernel")) + 10});
    CHECK(app.text() == Holding{"Largest cause\naten::item"});
    CHECK(app.text() == Holding{"Source line\nnet.py(5): train"});
}

TEST_CASE_METHOD(TimelineFixture, "keys and the wheel zoom about the pointer and pan, and Backspace goes back")
{
    const TimeRange opening = shown();
    const QPoint pointer = at("AI Core", 1200);
    app.hover(canvas, pointer);
    app.press(Qt::Key_W);
    CHECK(shown().length() < opening.length());
    app.wheel(canvas, pointer, 4, Qt::ControlModifier);
    CHECK(shown().length() < opening.length() / 3);
    CHECK(std::abs(at("AI Core", 1200).x() - pointer.x()) <= 3);

    const TimeRange zoomed = shown();
    app.press(Qt::Key_D);
    CHECK(std::pair(shown().start > zoomed.start, shown().length()) == std::pair(true, zoomed.length()));
    app.press(Qt::Key_Backspace);
    CHECK(shown() == zoomed);
    app.press(Qt::Key_Left);
    CHECK(shown().start < zoomed.start);
    app.press(Qt::Key_S);
    CHECK(shown().length() > zoomed.length());
    app.press(Qt::Key_0, Qt::ControlModifier);
    CHECK(shown() == scene.viewport.bounds());
}

TEST_CASE_METHOD(TimelineFixture, "a held key keeps moving until it is let go")
{
    QTest::keyPress(&view, Qt::Key_W);
    const Nanos afterPress = shown().length();
    CHECK(QTest::qWaitFor([&] { return shown().length() < afterPress / 2; }, 30'000));
    QTest::keyRelease(&view, Qt::Key_W);
    const TimeRange released = shown();
    QTest::qWait(50);
    CHECK(shown() == released);
}

TEST_CASE_METHOD(TimelineFixture, "dragging measures a range; with Alt it zooms, with Shift it pans")
{
    app.drag(canvas, at("AI Core", 230), at("AI Core", 450));
    CHECK(std::abs(app.focus().range()->length() - 220'000) < 4'000);
    const auto& table = app.find<TableView>("Range statistics");
    CHECK(columnOf(table, "name") == Lines{"Conv2D", "Cast", "Cast"});
    CHECK(std::abs(std::stoll(columnOf(table, "summed_ns")[0]) - 100'000) < 4'000);
    CHECK(app.text() == Holding{"elapsed with an op running"});
    app.press(Qt::Key_M);
    CHECK(scene.marks == std::vector{TimeMark{*scene.range}});
    app.press(Qt::Key_Escape);
    CHECK_FALSE(app.focus().range());

    app.drag(canvas, at("AI Core", 1000), at("AI Core", 1500), Qt::AltModifier);
    CHECK(std::abs(shown().length() - 500'000) < 8'000);
    const QPoint grabbed = at("AI Core", 1400);
    app.drag(canvas, grabbed, grabbed - QPoint(300, 0), Qt::ShiftModifier);
    CHECK(std::abs(at("AI Core", 1400).x() - (grabbed.x() - 300)) <= 1);
}

TEST_CASE_METHOD(TimelineFixture, "keys walk along lanes and follow launches both ways")
{
    app.press(Qt::Key_Down);
    CHECK(app.focus().selection()->isOp());
    app.press(Qt::Key_0, Qt::ControlModifier);
    app.click(canvas, at("AI Core", 200));
    app.press(Qt::Key_Period);
    CHECK(selected() == "Cast2");
    app.press(Qt::Key_Comma);
    app.press(Qt::Key_F);
    CHECK(shown().length() == 216'000);
    CHECK(scene.flows.size() == 1);
    app.press(Qt::Key_BracketLeft);
    CHECK(selected() == "aclnnConv");
    CHECK(scene.flows.size() == 2);
    app.press(Qt::Key_Up);
    CHECK(selected() == "aten::conv2d");
    app.press(Qt::Key_BracketRight);
    CHECK(selected() == "trans_TransData_0");
    app.press(Qt::Key_Z, Qt::ShiftModifier);
    CHECK(shown().length() == 21'600);
    app.press(Qt::Key_Question);
    CHECK(app.find<QDialog>().windowTitle() == "Timeline keys");
}

TEST_CASE_METHOD(TimelineFixture, "search counts over the whole run, dims the rest and steps through the hits")
{
    app.press(Qt::Key_Slash);
    app.type("allreduce");
    CHECK(app.text() == Holding{"3 found"});
    CHECK(canvas.grab().toImage().pixelColor(at("AI CPU", 1405)) != theme().of(Unit::AiCpu));
    app.press(Qt::Key_Return);
    app.press(Qt::Key_Return);
    CHECK(selected() == "hcom_allReduce__1_2_1");
    CHECK(app.text() == Holding{"2 of 3"});
    app.press(Qt::Key_Return, Qt::ShiftModifier);
    app.press(Qt::Key_Return, Qt::ShiftModifier);
    CHECK(selected() == "hcom_allReduce__1_3_1");
    app.press(Qt::Key_Escape);
    CHECK_FALSE(app.focus().highlight());
}

TEST_CASE_METHOD(TimelineFixture, "lanes regroup, fold, pin, hide and filter")
{
    CHECK(lane("Main thread 1")->levelCount() == 3);
    app.click(canvas, titleOf("Main thread 1"));
    CHECK(lane("Main thread 1")->levelCount() == 1);
    CHECK_FALSE(lane("AI Core Freq · MHz"));
    app.click(canvas, titleOf("Counters"));
    CHECK(app.hover(canvas, at("AI Core Freq · MHz", 1500)) == Holding{"1,400"});

    app.openMenuAt(canvas, titleOf("Communication"));
    app.chooseAction("Pin");
    CHECK(scene.rows.all().front().title == "Communication");
    app.openMenuAt(canvas, titleOf("AI CPU"));
    app.chooseAction("Hide");
    CHECK_FALSE(lane("AI CPU"));
    app.clickButton("Show 1 hidden");
    CHECK(lane("AI CPU"));

    app.choose("Device lanes", "Lanes by stream");
    CHECK(lane("Stream 2")->entry->lane->size() == 12);
    QTest::keyClicks(&app.find<QLineEdit>("Filter lanes"), "python");
    CHECK(lane("Main thread 1"));
    CHECK_FALSE(lane("Stream 2"));
}

TEST_CASE_METHOD(TimelineFixture, "a step bar opens its step, and that range holds on the other pages")
{
    auto& strip = app.find<StepStrip>();
    app.click(strip, strip.slotOf(2).center().toPoint());
    CHECK(shown() == TimeRange{1'960'000, 3'040'000});
    app.goTo("Operators");
    CHECK(app.text() == Holding{"Hotspots in: Step 3"});
    CHECK(columnOf(app.find<TableView>("Hotspots"), "count") == Lines(5, "1"));
}

TEST_CASE_METHOD(TimelineFixture,
                 "an event's menu copies it and lists all like it, and a range over the host lists calls")
{
    app.openMenuAt(canvas, at("AI Core", 200));
    app.chooseAction("Copy details");
    CHECK(QApplication::clipboard()->text().toStdString() == Holding{"Duration: 200.000 µs"});
    app.openMenuAt(canvas, at("AI Core", 200));
    app.chooseAction("All like this");
    auto& results = app.find<TableView>("Search results");
    CHECK(columnOf(results, "step") == Lines{"1", "2", "3"});
    app.clickRow(results, 2);
    CHECK(scene.rangeOf(*view.selection()).start == 2'130'000);

    app.clickTab("Details");
    app.drag(canvas, at("Main thread 1", 510), at("Main thread 1", 690));
    CHECK(std::ranges::count(columnOf(app.find<TableView>("Range statistics"), "name"), "aten::item") == 1);
    app.choose("Statistics of", "Ops");
    CHECK(app.text() == Holding{"Nothing was recorded in this stretch of time"});
}

TEST_CASE_METHOD(TimelineFixture, "the minimap moves the view")
{
    app.drag(canvas, at("AI Core", 100), at("AI Core", 300), Qt::AltModifier);
    const Nanos length = shown().length();
    auto& map = app.find<Minimap>();
    app.click(map, {map.width() * 5 / 6, 10});
    CHECK(shown().length() == length);
    CHECK(shown().contains(2'500'000));
}

TEST_CASE_METHOD(TimelineFixture,
                 "a query's row leads to its op, a bad one says why, and an endless one is cancelled")
{
    app.clickTab("Query");
    app.choose("Ready queries", "The longest ops");
    app.clickRow(app.find<TableView>("Query result"), 0, true);
    CHECK(app.focus().view()->rangeOf(app.focus().selection().value()).length() == 200'000);

    auto& sql = app.find<QPlainTextEdit>();
    sql.setPlainText("select * from nowhere");
    app.clickButton("Run query");
    CHECK(app.text() == Holding{"no such table: nowhere"});

    sql.setPlainText("with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n");
    QTest::mouseClick(&app.find<QPushButton>("Run query"), Qt::LeftButton);
    app.clickButton("Cancel query");
    CHECK(app.text() == Holding{"Cancelled"});
    sql.setPlainText("select count(*) n from steps");
    app.clickButton("Run query");
    CHECK(columnOf(app.find<TableView>("Query result"), "n") == Lines{"3"});
}

TEST_CASE("ops take the colour of their module, and frames of libraries and flat counters show only on request")
{
    const std::string counter = event("C", "flat", "1", "1", "600", R"("args":{"value":0})");
    const Scratch folder({{"a.json", replaced(layeredTrace(twoBlocks(400)), R"("traceEvents":[)",
                                              R"("traceEvents":[)" + counter + "," +
                                                  slice("x", "idle thread", 1, 0, 600, 5) + ",")}});
    Driver app({folder.path()});
    app.goTo("Timeline");
    auto& view = app.find<TimelineView>();
    const TimelineScene& scene = view.scene();
    const auto colourOfOp = [&](Row op) {
        return view.viewport()->grab().toImage().pixelColor(
            scene.boxOf({0, EventRef::op(op)})->bottomLeft().toPoint() + QPoint(2, -2));
    };
    app.choose("Colour of ops", "Colour by module");
    CHECK(std::tuple(colourOfOp(1), colourOfOp(2), colourOfOp(3)) ==
          std::tuple(colourOfShade(0, false), colourOfShade(1, false), colourOfShade(0, false)));
    app.choose("Colour of ops", "Colour by unit");
    CHECK(colourOfOp(1) == theme().of(Unit::GpuKernel));

    const auto firstThread = [&] {
        return *std::ranges::find_if(scene.rows.all(),
                                     [](const TimelineRow& row) { return row.entry && row.entry->track; });
    };
    CHECK(firstThread().title == "Main thread 1");
    const int levels = firstThread().levelCount();
    app.clickButton("Show");
    app.chooseAction("Library frames");
    CHECK(firstThread().levelCount() == levels + 3);
    CHECK(std::ranges::count(scene.rows.all(), "Counters", &TimelineRow::title) == 0);
    app.clickButton("Show");
    app.chooseAction("Counters that never change");
    CHECK(std::ranges::count(scene.rows.all(), "Counters", &TimelineRow::title) == 1);
}

TEST_CASE("zoom and marks hold across ranks and runs, and other ranks join on one clock")
{
    Driver app({demoRun("cluster"), demoRun("fixed")});
    const RunPtr cluster = app.session().runs().front();
    app.focus().setRun(cluster);
    app.goTo("Timeline");
    auto& view = app.find<TimelineView>();
    const TimelineScene& scene = view.scene();
    app.drag(*view.viewport(), {700, 10}, {800, 10});
    view.setFocus();
    app.press(Qt::Key_M);
    app.press(Qt::Key_F);
    const TimeRange zoom = scene.visibleOf(0);
    app.choose("Rank", "rank 1,");
    CHECK(std::pair(scene.visibleOf(0), scene.marks.size()) == std::pair(zoom, std::size_t{1}));
    app.focus().setRun(app.session().runs().back());
    finishPendingJobs();
    CHECK(scene.marks.empty());
    app.focus().setRun(cluster, 1);
    finishPendingJobs();
    CHECK(scene.visibleOf(0) == zoom);

    app.fillIn("Other ranks", "17, 2");
    REQUIRE(scene.sides.size() == 3);
    view.setFocus();
    app.press(Qt::Key_0, Qt::ControlModifier);
    const SideEvent exchange{1, EventRef::op(scene.sides[1].view->figures->device->collectives[0].op)};
    view.select(exchange);
    app.press(Qt::Key_F);
    app.press(Qt::Key_Escape);
    app.click(*view.viewport(), scene.boxOf(exchange)->center().toPoint());
    REQUIRE(scene.sides[0].highlight);
    CHECK(std::pair(scene.sides[0].highlight->hits.size(), scene.sides[2].highlight->hits.size()) ==
          std::pair<std::size_t, std::size_t>(1, 0));
    CHECK(app.text() == Holding{"rank 17, device"});
}

} // namespace npuscope::test
