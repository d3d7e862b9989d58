#include "base/strings.h"
#include "charts/chart.h"
#include "widgets/driver.h"

#include <QClipboard>
#include <QLabel>
#include <fstream>

#include <fmt/format.h>

namespace npuscope::test {
namespace {

std::string epochsOf(const std::vector<int>& milliseconds)
{
    std::string log;
    for (int step = 0; const int time : milliseconds)
        log += fmt::format("step {} loss: 0.5 time: {} ms\n", ++step, time);
    return log;
}

} // namespace

TEST_CASE("a failed run's log gives the cause at once, and its lines under Steps")
{
    const Scratch folder(
        Files{{"train.log", epochsOf({200, 100, 900}) +
                                "<b>before</b>\nEZ9999: Inner Error!\nEZ9999: bad axis\nexit with 0\n"}});
    Driver app({folder.path()});
    CHECK(app.text() == Holding{"The run failed: bad axis"});
    for (const char* page : {"Timeline", "Operators", "Placement", "Utilization", "Memory", "Ranks", "Steps"})
        app.goTo(page);
    CHECK(app.text() == Holding{"median 200 ms"});
    CHECK(app.text() == Holding{"4: <b>before</b>"});
}

TEST_CASE("the Steps page shows the last launch of a log, and another on a click")
{
    const Scratch folder(
        Files{{"train.log", epochsOf({100, 100, 100}) + "Killed\n" + epochsOf({300, 300, 300})}});
    Driver app({folder.path()});
    app.goTo("Steps");
    CHECK(app.text() == Holding{"median 300 ms"});
    app.choose("Launch", "Launch 1");
    CHECK(app.text() == Holding{"median 100 ms"});
    CHECK(app.text() == Holding{"from line 1: killed"});
}

TEST_CASE("the global batch size that a log prints gives its samples a second, until the user types another")
{
    std::string log;
    for (int step = 1; step <= 8; ++step)
        log += fmt::format(
            " iteration {}/ 100 | elapsed time per iteration (ms): 2000.0 | global batch size: 512 |\n", step);
    const Scratch folder(Files{{"train.log", log}});
    Driver app({folder.path()});
    app.goTo("Steps");
    CHECK(app.text() == Holding{"median 256.0"});
    app.fillIn("Batch size", "30");
    CHECK(app.text() == Holding{"median 15.0"});
}

TEST_CASE("a target typed on the Steps page becomes a finding")
{
    const Scratch folder(Files{{"train.log", epochsOf({100, 100, 100, 150, 150, 150, 150, 150})}});
    Driver app({folder.path()});
    app.goTo("Steps");
    app.fillIn("Batch size", "30");
    app.fillIn("Target in ms", "135.779");
    CHECK(app.text() == Holding{"median 200.0"});
    app.goTo("Overview");
    CHECK(app.text() == Holding{"135.779 ms"});
    CHECK(app.text() == Holding{"Step time rose by 50"});
}

TEST_CASE("a dropped switch file or monitor attaches to the profile")
{
    std::string watch = "# gpu sm\n";
    for (int peak = 0; peak < 4; ++peak)
        watch += " 0 90\n 0 1\n 0 1\n";
    const Scratch folder(
        Files{{"a/off.cfg", R"({"Switch": {"GraphFusion": {"ALL": "off"}}})"}, {"b/smi", watch}});
    Driver app({demoRun("slow")});
    CHECK(app.text() == Holding{"3 op types run on the AI CPU"});
    app.drop(folder / "a/off.cfg");
    CHECK(app.page() == "Overview");
    CHECK(app.textWithDetails() == Holding{"off.cfg"});
    app.drop(folder / "b/smi");
    app.goTo("Utilization");
    CHECK(app.text() == Holding{"4 peaks, about 3 samples apart"});
}

TEST_CASE("two logs compare, with their losses overlaid")
{
    const Scratch folder(
        Files{{"gpu/a.log", epochsOf({100, 100, 100})}, {"npu/b.log", epochsOf({660, 660, 660})}});
    Driver app({folder / "gpu", folder / "npu"});
    CHECK(app.text() == Holding{"6.6× slower"});
    CHECK(app.text() == Holding{"cannot be broken down"});
    CHECK(app.find<Chart>("Loss").view() == ChartSpan{-0.5, 2.5});
}

TEST_CASE("a number chosen in the sample line becomes the step time, and any series can be charted")
{
    std::string log;
    for (int step = 1; step <= 6; ++step)
        log += fmt::format("step {0} loss: 0.5 score: 0.{0} time: 100 ms lap: 700 ms\n", step);
    const Scratch folder(Files{{"train.log", log}});
    Driver app({folder.path()});
    app.goTo("Steps");
    CHECK(app.text() == Holding{"median 100 ms"});
    app.choose("Series", "score");
    CHECK(app.find<Chart>("Loss").view() == ChartSpan{-0.5, 5.5});
    auto& line = app.find<QLabel>("Sample line");
    // The last number ends three letters before the text does.
    app.click(line, {line.fontMetrics().horizontalAdvance("step 1 loss: 0.5 score: 0.1 time: 100 ms lap: 70"),
                     line.height() / 2});
    CHECK(app.text() == Holding{"median 700 ms"});
}

TEST_CASE("pasted text opens as a log")
{
    Driver app;
    QGuiApplication::clipboard()->setText(QString::fromStdString(epochsOf({300, 300, 300})));
    app.press(Qt::Key_V, Qt::ControlModifier);
    REQUIRE(app.session().runs().size() == 1);
    app.goTo("Steps");
    CHECK(app.text() == Holding{"median 300 ms"});
}

TEST_CASE("the window follows a log that grows, is truncated and is rotated")
{
    const Scratch folder(Files{{"train.log", epochsOf({100, 100, 100})}});
    Driver app({folder.path()});
    app.goTo("Steps");
    const auto comesToShow = [&](const char* text) {
        return QTest::qWaitFor([&] { return contains(app.text(), text); }, 20'000);
    };
    std::ofstream(folder / "train.log", std::ios::app) << epochsOf({200, 200, 200, 200});
    CHECK(comesToShow("median 200 ms"));
    folder.write("train.log", epochsOf({300, 300}));
    CHECK(comesToShow("median 300 ms"));
    std::filesystem::rename(folder / "train.log", folder / "train.log.1");
    folder.write("train.log", epochsOf({400, 400, 400}));
    CHECK(comesToShow("median 400 ms"));
}

} // namespace npuscope::test
