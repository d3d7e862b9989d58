#include "style/theme.h"
#include "support/samples.h"
#include "timeline/step_strip.h"
#include "timeline/timeline_view.h"
#include "widgets/driver.h"

#include <QDialog>
#include <QLineEdit>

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
    CHECK(scene.marks == std::vector{*scene.range});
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
    CHECK(scene.arrows.size() == 1);
    app.press(Qt::Key_BracketLeft);
    CHECK(selected() == "aclnnConv");
    CHECK(scene.arrows.size() == 2);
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
    CHECK(lane("Thread 1")->levelCount() == 3);
    app.click(canvas, titleOf("Thread 1"));
    CHECK(lane("Thread 1")->levelCount() == 1);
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
    CHECK(lane("Thread 1"));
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

} // namespace npuscope::test
