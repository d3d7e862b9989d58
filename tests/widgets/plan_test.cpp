#include "base/strings.h"
#include "charts/bar_list.h"
#include "io/archive.h"
#include "pages/expanding_rows.h"
#include "questions/path_question.h"
#include "support/json.h"
#include "support/samples.h"
#include "timeline/timeline_view.h"
#include "widgets/driver.h"

#include <QCheckBox>
#include <QClipboard>
#include <QScrollBar>
#include <QSlider>

namespace npuscope::test {
namespace {

/// A Kineto trace of four steps of 1 ms. In each the host takes 100 µs for each of ten kernels of 10 µs.
std::string hostBoundTrace()
{
    std::vector<std::string> events;
    for (int op = 0; op < 40; ++op) {
        const double start = 100.0 * op;
        const std::string link = R"("correlation":)" + std::to_string(op + 1);
        if (op % 10 == 0)
            events.push_back(
                slice("user_annotation", "ProfilerStep#" + std::to_string(op / 10 + 1), 9, 9, start, 1000));
        events.push_back(slice("cpu_op", op % 2 == 0 ? "aten::mm" : "aten::relu", 9, 9, start + 1, 98));
        events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 9, 9, start + 60, 15, link));
        events.push_back(slice("kernel", op % 2 == 0 ? "gemm" : "relu", 0, 7, start + 80, 10,
                               link + R"(,"device":0,"stream":7)"));
    }
    return eventArray(events);
}

std::string copiedText()
{
    return QApplication::clipboard()->text().toStdString();
}

bool isWhollyInView(const QWidget& widget)
{
    return widget.visibleRegion().boundingRect() == widget.rect();
}

Lines itemsOf(const QComboBox& combo)
{
    Lines items;
    items.reserve(combo.count());
    for (int index = 0; index < combo.count(); ++index)
        items.push_back(combo.itemText(index).toStdString());
    return items;
}

} // namespace

TEST_CASE("the whole budget and the plan are in view on a small screen, and the plan's code can be copied")
{
    Driver app({demoRun("slow")});
    app.window().resize(1366, 768);
    finishPendingJobs();
    CHECK(app.find<Page>().verticalScrollBar()->maximum() == 0);
    for (const ExpandingRow* line : app.find<QScrollArea>("Budget").widget()->findChildren<ExpandingRow*>())
        CHECK(isWhollyInView(*line));
    CHECK(app.find<ExpandingRow>("Exposed AI CPU").content().badges.at(0) == 1);
    const auto& bars = app.find<BarList>("Time now and after");
    CHECK(isWhollyInView(bars));
    CHECK(bars.bars().size() == jsonOf({"diagnose", demoRun("slow")})["plan"].size() + 1);
    CHECK(bars.bars().front().value == "574 ms");
    CHECK(isWhollyInView(app.find<QPushButton>("Copy")));

    app.clickButton("Copy");
    CHECK(copiedText() == Holding{"ZConcatExt2FusionPass"});
    CHECK_FALSE(contains(app.text(), "ConcatV2: 251 ms per step"));
    app.clickButton("Show evidence");
    CHECK(app.text() == Holding{"ConcatV2: 251 ms per step"});
    CHECK_FALSE(contains(app.text(), "Errors: needs"));
    CHECK(app.textWithDetails() == Holding{"Errors: needs"});
    app.clickButton("Show in timeline");
    CHECK(app.page() == "Timeline");
}

TEST_CASE("a failure stands before the plan")
{
    const Scratch folder(Files{{"train.log", "EZ9999: Inner Error!\n"}});
    Driver app({demoRun("slow")});
    app.drop(folder / "train.log");
    const std::string text = app.text();
    CHECK(text == Holding{"saves about"});
    CHECK(text.find("The run failed") < text.find("saves about"));
}

TEST_CASE("a job opens on the rank that limits it, and a finding stands only beside its own rank's budget")
{
    Driver app({demoRun("cluster")});
    CHECK(app.focus().view()->figures->device->rank == 21);
    CHECK_FALSE(contains(app.text(), "On rank 21"));
    // These sentences name their own ranks.
    CHECK_FALSE(contains(app.text(), ": Rank 21 computes"));
    CHECK_FALSE(contains(app.text(), ": The link from rank 3"));

    app.choose("Rank", "rank 1,");
    CHECK(app.focus().view()->figures->device->rank == 1);
    CHECK(app.text() == Holding{"On rank 21"});
    const nlohmann::json findings = jsonOf({"diagnose", demoRun("cluster")})["findings"];
    for (const ExpandingRow* line : app.find<QScrollArea>("Budget").widget()->findChildren<ExpandingRow*>()) {
        for (const nlohmann::json& finding : findings) {
            if (finding.value("rank", 1) != 1)
                CHECK_FALSE(
                    contains(line->content().remark.toStdString(), finding["title"].get<std::string>()));
        }
    }
}

TEST_CASE("a change can be tried with the slider, and the command that is shown gives the same answer")
{
    const Scratch folder({{"a b.json", hostBoundTrace()}});
    const Scratch out;
    const std::string path = folder / "a b.json";
    const auto headlineOf = [&](const std::string& flag, const std::string& what) {
        const std::string text = runCommand({"whatif", path, flag, what}).out;
        return Holding{text.substr(0, text.find('\n'))};
    };
    Driver app(std::vector<Path>{path});
    app.clickButton("Try a change…");
    CHECK(itemsOf(app.find<QComboBox>("What changes")) ==
          Lines{"All compute ops", "An op type", "A host call", "The host"});
    CHECK(app.text() == Holding{"The change makes no clear difference"});
    CHECK(columnOf(app.find<TableView>("Critical path"), "name").front() == "Host");

    app.choose("What changes", "The host");
    CHECK(app.text() == Holding{"saves about"});
    QTest::keyClick(&app.find<QSlider>(), Qt::Key_PageDown);
    finishPendingJobs();
    CHECK(app.text() == headlineOf("--scale", "host=0.25"));
    app.clickButton("Copy");
    CHECK(copiedText() == "npuscope whatif '" + path + "' --scale host=0.25");

    app.choose("What changes", "An op type");
    app.choose("Name", "aten::relu");
    app.click(app.find<QCheckBox>("Remove it"), {8, 8});
    CHECK(app.text() == headlineOf("--remove", "type:aten::relu"));
    CHECK(app.text() == Holding{"--remove type:aten::relu"});
    app.exportAs("Estimate");
    app.enterInFileDialog(out / "estimate.csv");
    REQUIRE(runCommand({"whatif", path, "--remove", "type:aten::relu", "-o", out / "printed.csv"}).status == 0);
    CHECK(contentOf(out / "estimate.csv") == contentOf(out / "printed.csv"));

    app.clickButton("Back to the plan");
    CHECK_THROWS(app.find<QSlider>());
}

TEST_CASE("totals offer only changes to ops, and have no critical path")
{
    const Scratch folder(
        Files{{"op_statistic.csv",
               "OP Type,Core Type,Count,Total Time(us)\nConv2D,AI_CORE,3,600\nAdd,AI_CORE,6,400\n"}});
    Driver app({folder.path()});
    CHECK(app.text() == Holding{"The ops take 1.00 ms in all"});
    app.clickButton("Try a change…");
    CHECK(itemsOf(app.find<QComboBox>("What changes")) == Lines{"All compute ops", "An op type"});
    CHECK(app.text() == Holding{"about 500 µs"});
    CHECK_THROWS(app.find<TableView>("Critical path"));
}

TEST_CASE("a replay that refuses says why, offers no change, and still has its critical path")
{
    std::vector<std::string> events;
    for (int op = 1; op <= 3; ++op) {
        const std::string args = R"("correlation":)" + std::to_string(op);
        events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 9, 9, 50'000.0 * op, 5, args));
        events.push_back(
            slice("kernel", "gemm", 0, 7, 50'000.0 * op + 10, 10, args + R"(,"device":0,"stream":7)"));
    }
    const Scratch folder({{"a.json", eventArray(events)}});
    Driver app({folder.path()});
    app.clickButton("Try a change…");
    CHECK(app.text() == Holding{"No gain can be estimated. For "});
    CHECK_THROWS(app.find<QSlider>());
    CHECK(columnOf(app.find<TableView>("Critical path"), "name").front() == "Host, nothing recorded");
}

TEST_CASE("a step table has a headline and a budget of its parts, and nothing to try")
{
    const Scratch folder(
        Files{{"step_trace_time.csv",
               "Step,Computing,Communication(Not Overlapped),Overlapped,Free\n1,300,200,0,500\n"}});
    Driver app({folder.path()});
    CHECK(app.text() == Holding{"500 µs of it is idle time and copies"});
    CHECK(app.find<ExpandingRow>().content().value == "500 µs");
    CHECK(app.textWithDetails() == Holding{"Nothing computes and no collective runs"});
    CHECK_FALSE(contains(app.text(), "no steps were recorded"));
    CHECK_THROWS(app.find<QPushButton>("Try a change…"));
}

TEST_CASE("the timeline lights up the critical path, from its own button and from a change that is tried")
{
    const Scratch folder({{"a.json", hostBoundTrace()}});
    Driver app({folder.path()});
    app.clickButton("Try a change…");
    app.clickButton("Show in timeline");
    REQUIRE(app.page() == "Timeline");
    auto& timeline = app.find<TimelineView>();
    const TimelineScene& scene = timeline.scene();
    REQUIRE(scene.path);
    CHECK(app.find<QPushButton>("Critical path").isChecked());
    CHECK(scene.path->stretches.size() == 1);
    CHECK(app.focus().highlight()->hits.size() == scene.path->ops.size());
    const QImage lit = timeline.grab().toImage();

    app.clickButton("Critical path");
    CHECK_FALSE(scene.path);
    CHECK_FALSE(app.focus().highlight());
    CHECK(timeline.grab().toImage() != lit);

    timeline.move([](Viewport& view) { view.show({0, 1000}); });
    app.clickButton("Critical path");
    REQUIRE(scene.path);
    CHECK(scene.visibleOf(0).length() >= scene.path->window.length());
    app.fillIn("Search ops and calls  ( / )", "relu");
    CHECK_FALSE(scene.path);
    CHECK_FALSE(app.find<QPushButton>("Critical path").isChecked());
}

TEST_CASE("the plan leads the report and the Markdown, and is the last sheet of the workbook")
{
    const Scratch out;
    Driver app({demoRun("slow")});
    app.exportAs("Report");
    app.enterInFileDialog(out / "report.html");
    const std::string html = contentOf(out / "report.html");
    CHECK(html.find("<h2>") == html.find("<h2>What to change: 574 ms"));
    CHECK(html.find("ZConcatExt2FusionPass&quot;", html.find("<pre>")) < html.find("</pre>"));

    app.trigger("Copy as Markdown");
    finishPendingJobs();
    const std::string markdown = copiedText();
    CHECK(markdown.find("### ") == markdown.find("### What to change: 574 ms"));
    CHECK(markdown == Holding{"ZConcatExt2FusionPass\""});

    app.exportAs("Plan");
    app.enterInFileDialog(out / "plan.json");
    CHECK(contentOf(out / "plan.json") == Holding{"fusion"});

    app.exportAs("Table of");
    app.enterInFileDialog(out / "all.xlsx");
    Progress progress;
    const MountPtr book = mountArchive(out / "all.xlsx", progress);
    const std::string sheets = contentOf(book->folder / "xl/workbook.xml");
    CHECK_FALSE(contains(contentOf(book->folder / "xl/sharedStrings.xml"), "␊"));
    CHECK(sheets.rfind("<sheet name=") == sheets.find(R"(<sheet name="Plan")"));
}

TEST_CASE("a comparison says which findings went away, and sets the estimate beside the measured gain")
{
    const nlohmann::json compared = jsonOf({"compare", demoRun("slow"), demoRun("fixed")});
    CHECK(compared["findings_gone"][0]["id"] == "aicpu-fallback");
    CHECK(compared["estimated_gain_ns"] >= compared["findings_gone"][0]["estimated_gain_ns"]);
    CHECK(compared["measured_gain_ns"] == -compared["delta_ns"].get<Nanos>());
    const std::string text = runCommand({"compare", demoRun("slow"), demoRun("fixed")}).out;
    CHECK(text == Holding{"No longer found: 3 op types run on the AI CPU"});
    CHECK(text == Holding{"from all changes together"});

    const Scratch out;
    Driver app({demoRun("slow"), demoRun("fixed")});
    CHECK(app.text() == Holding{"No longer found: Ops on the AI CPU"});
    CHECK(app.text() == Holding{"from all changes together"});
    app.exportAs("Report");
    app.enterInFileDialog(out / "report.html");
    CHECK(contentOf(out / "report.html") == Holding{"No longer found: 3 op types run on the AI CPU"});
    app.clickButton("Swap");
    CHECK_FALSE(contains(app.text(), "No longer found: Ops on the AI CPU"));
}

TEST_CASE("no finding is said to be gone if it was not checked, or if the comparison cannot be judged")
{
    const std::string steps = "step 1 time: 0.25\nstep 2 time: 0.25\nstep 3 time: 0.25\n";
    const Scratch folder({{"log/train.log", steps}, {"other/a.json", hostBoundTrace()}});
    const auto goneIn = [](const Lines& command) {
        return jsonOf(command).value("findings_gone", nlohmann::json());
    };
    CHECK_FALSE(contains(goneIn({"compare", demoRun("slow"), folder / "log"}).dump(), "aicpu-fallback"));
    CHECK(goneIn({"compare", demoRun("slow"), folder / "other"}).is_null());
    CHECK(goneIn({"compare", demoRun("slow"), demoRun("fixed"), "--base-window", "step:10"}).is_null());
}

} // namespace npuscope::test
