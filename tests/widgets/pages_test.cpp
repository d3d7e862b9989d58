#include "base/strings.h"
#include "charts/bar_list.h"
#include "charts/chart.h"
#include "charts/step_charts.h"
#include "pages/page.h"
#include "support/captures.h"
#include "support/samples.h"
#include "widgets/driver.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>

namespace npuscope::test {
namespace {

struct PagesFixture {
    Scratch folder{torchNpuJob(2)};
    Driver app{{folder.path()}};

    PagesFixture() { app.showRank(0); }

    void sortBy(TableView& table, std::string_view key)
    {
        const int column = static_cast<int>(table.table().columnIndex(key));
        app.click(*table.horizontalHeader()->viewport(),
                  {table.columnViewportPosition(column) + table.columnWidth(column) / 2, 8});
    }
};

} // namespace

TEST_CASE_METHOD(PagesFixture, "one click on the overview's top op shows its unit and the model's line")
{
    app.clickRow(app.find<TableView>("Top op types"), 0);
    CHECK(app.page() == "Timeline");
    CHECK(app.text() == Holding{"AI Core, Stream 2"});
    CHECK(app.text() == Holding{"/work/model.py(12): forward"});
    CHECK(app.focus().highlight()->hits.size() == 3);
}

TEST_CASE_METHOD(PagesFixture, "the overview's top op types and their shares leave out the collectives")
{
    const auto& table = app.find<TableView>("Top op types");
    CHECK(columnOf(table, "name") == Lines{"Conv2D", "Cast", "TransData", "Cast"});
    CHECK(std::stod(columnOf(table, "compute_share").front()) == Approx(600.0 / 990).epsilon(1e-3));
    CHECK(app.text() == Holding{"without collectives"});
}

TEST_CASE_METHOD(PagesFixture, "hotspots sort, group and filter, and a row leads to the timeline")
{
    app.goTo("Operators");
    auto& table = app.find<TableView>("Hotspots");
    const QAbstractItemModelTester tester(table.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    CHECK(columnOf(table, "name") == Lines{"Conv2D", "hcom_allReduce_", "Cast", "TransData", "Cast"});
    CHECK(app.text() == Holding{"Busiest pipeline: Cube"});
    sortBy(table, "time_ns");
    sortBy(table, "time_ns");
    CHECK(columnOf(table, "time_ns") == Lines{"30000", "60000", "300000", "600000", "600000"});
    app.clickRow(table, 2);
    CHECK(columnOf(app.find<TableView>("Calls"), "step") == Lines{"1", "2", "3"});
    app.clickTab("Shapes");
    CHECK(columnOf(app.find<TableView>("Calls"), "data_types") == Lines{"int64"});

    app.choose("Unit", "AI Core");
    QTest::keyClicks(&app.find<QLineEdit>("Filter by name"), "conv");
    app.choose("Group by", "By framework op");
    app.choose("Step or range", "Step 2");
    CHECK(columnOf(table, "time_ns") == Lines{"220000"});
    CHECK(columnOf(app.find<TableView>("Calls"), "gaps_ns").front() == "10000");
    app.clickRow(table, 0, true);
    CHECK(app.page() == "Timeline");
    CHECK(app.focus().selection() == EventRef::op(6));
}

TEST_CASE_METHOD(PagesFixture, "the table is exported and copied as it is shown, never over the profile")
{
    app.goTo("Operators");
    auto& table = app.find<TableView>("Hotspots");
    sortBy(table, "name");
    app.clickButton("Export table…");
    app.enterInFileDialog(folder / "hot");
    const std::string csv = contentOf(folder / "hot.csv");
    CHECK(split(csv, '\n').size() == 7);
    CHECK(split(csv, '\n')[1].starts_with("Cast,ai_cpu,3,300000,"));

    app.clickRow(table, 2);
    QTest::keyClick(&table, Qt::Key_C, Qt::ControlModifier);
    CHECK(QApplication::clipboard()->text().section(u'\n', 1).toStdString().starts_with(
        "Conv2D\tai_core\t3\t600000\t"));

    const std::string input = folder / "rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv";
    app.exportAs("Table of");
    app.find<QFileDialog>().setOption(QFileDialog::DontConfirmOverwrite);
    app.enterInFileDialog(input);
    CHECK(app.text() == Holding{"one of the profile's own files"});
    CHECK(contentOf(input).starts_with("Step Id"));
}

TEST_CASE_METHOD(PagesFixture, "placement puts a type that ran on both first, and leads to its hotspot")
{
    app.goTo("Placement");
    auto& table = app.find<TableView>("Placement by op type");
    CHECK(columnOf(table, "units") ==
          Lines{"AI Core: 3 in 30.0 µs · AI CPU: 3 in 300 µs", "AI Core", "AI Core"});
    const Table exported = app.find<Page>().exported()->table;
    CHECK(exported.rows.at(0).at(exported.columnIndex("ai_cpu.time_ns")) == Cell(std::int64_t{300'000}));
    app.clickTab("Count");
    auto& chart = app.find<Chart>();
    CHECK(app.hover(chart, chart.pointAt(1)) == Holding{"AI Core: 3 ops<br>AI CPU: 1 op"});
    app.clickRow(table, 0, true);
    CHECK(app.page() == "Operators");
    CHECK(app.find<TableView>("Hotspots").currentRow() == 2U);
}

TEST_CASE_METHOD(PagesFixture, "utilization shows each unit's peaks, and peaks and gaps lead to the timeline")
{
    app.goTo("Utilization");
    app.clickTab("AI CPU");
    CHECK(app.text() == Holding{"Peaks\n3\n1.0 per step; 10 % busy overall"});
    CHECK(app.text() == Holding{"Period\n1.00 ms"});
    auto& chart = app.find<Chart>();
    app.click(chart, chart.pointAt(1'450'000));
    CHECK(app.focus().range() == TimeRange{1'001'400'000, 1'001'500'000});
    app.goTo("Utilization");
    app.clickTab("Longest gaps");
    auto& gaps = app.find<TableView>("Idle time");
    CHECK(std::ranges::count(columnOf(gaps, "host"), "aten::conv2d") > 0);
    app.clickRow(gaps, 0);
    CHECK(app.page() == "Timeline");
    CHECK(app.focus().range()->length() == 200'000);
    CHECK(app.text() == Holding{"The device is idle for 200 µs"});
}

TEST_CASE_METHOD(PagesFixture, "memory shows the peak and what was live at it")
{
    app.goTo("Memory");
    CHECK(app.text() == Holding{"Peak allocated\n3.00 MiB\nat 100 µs, in step 1"});
    CHECK(columnOf(app.find<TableView>(), "name") ==
          Lines{"aten::conv2d", "aten::empty", "(allocated before the recording)"});
    auto& chart = app.find<Chart>();
    CHECK(app.hover(chart, chart.pointAt(250'000)) == Holding{"Allocated: 3.00 MiB<br>Reserved: 4.00 MiB"});
    app.clickRow(app.find<TableView>(), 0, true);
    CHECK(app.page() == "Timeline");
}

TEST_CASE_METHOD(PagesFixture, "ranks name the slow one, and switch by bar, list or key")
{
    app.goTo("Ranks");
    CHECK(app.text() == Holding{"Waiting for rank 1 takes 120 µs of a 1.00 ms step"});
    CHECK(columnOf(app.find<TableView>(), "wait_ns").front() == "150000");
    auto& bars = app.find<BarList>();
    app.click(bars, bars.rowRect(1).center());
    CHECK(app.text() == Holding{"Collectives of rank 1"});
    app.goTo("Steps");
    app.choose("Rank", "rank 0");
    CHECK(columnOf(app.find<TableView>(), "parts_ns.communication").front() == "200000");
    app.press(Qt::Key_BracketRight, Qt::ControlModifier);
    CHECK(columnOf(app.find<TableView>(), "parts_ns.communication").front() == "80000");
}

TEST_CASE("a chart zooms, shows values, opens a step and saves as PNG and PDF")
{
    const Scratch folder;
    Driver app({demoRun("slow")});
    app.goTo("Steps");
    auto& chart = app.find<Chart>();
    CHECK(app.hover(chart, chart.pointAt(0)) == Holding{"Step 1 · 487 s</b><br>Warm-up"});
    app.clickTab("By phase");
    CHECK(app.hover(chart, chart.pointAt(5)) == Holding{"Forward and backward: 5"});
    app.drag(chart, chart.pointAt(10), chart.pointAt(20));
    CHECK(std::abs(chart.view().length() - 10) < 0.2);
    app.wheel(chart, chart.pointAt(15), 1, Qt::ControlModifier);
    CHECK(chart.view().length() < 8);
    QTest::keyClick(&chart, Qt::Key_0);
    CHECK(chart.view().length() > 50);

    for (const auto& [action, file, magic] :
         {std::tuple("Save as PNG", "steps.png", "\x89PNG"), {"Save as PDF", "steps.pdf", "%PDF"}}) {
        app.openMenuAt(chart, chart.pointAt(15));
        app.chooseAction(action);
        app.enterInFileDialog(folder / file);
        CHECK(contentOf(folder / file).starts_with(magic));
    }
    CHECK(chart.save(QString::fromStdString(folder / "no/where.pdf")).contains("cannot be written"));
    app.click(chart, chart.pointAt(7));
    CHECK(app.focus().range() == app.focus().view()->steps()[7].range());
}

TEST_CASE("10,000 steps are drawn as bars of three pixels that keep a lone spike, with warm-up off the scale")
{
    std::vector<Nanos> durations(10'000, 100);
    durations[0] = 90'000;
    durations[7'777] = 300;
    const ViewPtr view = runOf({}, stepsLasting(durations)).firstView();
    const ChartSpec spec = StepCharts::stacked(view, stacksByCause(view->steps(), view->figures.get()), {});
    const ChartFrame frame = spec.frame(spec.bounds, 900);
    const QList<double>& heights = frame.series.back().y;
    CHECK(heights.size() <= 300);
    CHECK(heights.count(300) == 1);
    CHECK(frame.top < 400);
    CHECK(frame.remark == "↑ warm-up: 90.0 µs");
}

TEST_CASE("a page without data says what was not recorded and how to record it")
{
    const Scratch folder({{"host.json", eventArray({slice("cpu_op", "aten::add", 9, 9, 0, 5)})},
                          {"lost.csv", "Name,Start Time(us),Duration(us)\na,1.7E+15,2\n"}});
    Driver hostOnly({folder / "host.json"});
    for (const auto& [page, advice] : {std::pair("Overview", "ProfilerActivity"),
                                       {"Operators", "ProfilerActivity"},
                                       {"Placement", "ProfilerActivity"},
                                       {"Utilization", "ProfilerActivity"},
                                       {"Steps", "training_trace"},
                                       {"Memory", "profile_memory=True"},
                                       {"Ranks", "ProfilerActivity"},
                                       {"Compare", "nothing to compare"}}) {
        hostOnly.goTo(page);
        CHECK(hostOnly.text() == Holding{advice});
    }
    hostOnly.window().hide();
    Driver lostTimes({folder / "lost.csv"});
    lostTimes.clickRow(lostTimes.find<TableView>(), 0);
    CHECK(lostTimes.text() == Holding{"The ops have no start times"});
}

TEST_CASE("markup in a name stays text in details and tool tips")
{
    const Scratch folder(
        Files{{"a.csv", "Name,Type,Start Time(us),Duration(us)\n<b>x</b>,<img src=a>,1,200\n"}});
    Driver app({folder / "a.csv"});
    auto& table = app.find<TableView>();
    CHECK(table.model()->index(0, 0).data(Qt::ToolTipRole).toString().contains("&lt;img src=a&gt;"));
    app.clickRow(table, 0);
    CHECK(app.text() == Holding{"Name\n<b>x</b>"});
}

} // namespace npuscope::test
