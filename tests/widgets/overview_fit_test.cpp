#include "base/strings.h"
#include "charts/data_path_diagram.h"
#include "charts/parts_bar.h"
#include "pages/budget_card.h"
#include "pages/cut_line_cover.h"
#include "support/kernel_tests.h"
#include "support/samples.h"
#include "widgets/driver.h"

#include <fmt/format.h>

namespace npuscope::test {
namespace {

/// A rank that computes for that long, and then waits in an all-reduce until 10 ms have passed, for rank 2.
Files rankWaitingForTwo(const std::string& parent, int rank, double computeMicros)
{
    const double waitStart = 1000 + computeMicros;
    std::vector<std::string> events{processName(1, "Ascend Hardware"),
                                    processName(2, "HCCL"),
                                    threadName(2, 0, "Group 1 Communication"),
                                    threadName(2, 1, "Plane 0"),
                                    slice("", "MatMul", 1, 1, 1000, computeMicros, R"("Task Type":"AI_CORE")"),
                                    slice("", "hcom_allReduce__612_0_1", 2, 0, waitStart, 11'000 - waitStart)};
    if (rank != 2)
        events.push_back(slice("", "Notify_Wait", 2, 1, waitStart, 10'000 - waitStart,
                               fmt::format(R"("src rank":{},"dst rank":2)", rank)));
    const std::string folder = fmt::format("{}/rank{}_ascend_pt/", parent, rank);
    return {{folder + "ASCEND_PROFILER_OUTPUT/trace_view.json", eventArray(events)},
            {folder + fmt::format("profiler_info_{}.json", rank), fmt::format(R"({{"rank_id":{}}})", rank)}};
}

} // namespace

TEST_CASE("the Overview of a kernel test has its counters and data paths, and exports them")
{
    const Scratch folder(mixedKernelFiles());
    Driver app({folder.path()});
    CHECK(app.text() == Holding{"softmax takes 100 µs. The busiest pipeline is Load (MTE2), at 85 %"});
    CHECK_FALSE(contains(app.text(), "Next, "));
    CHECK(columnOf(app.find<TableView>("Pipelines"), "pipeline") ==
          Lines{"Load (MTE2)", "Vector", "Load (MTE2)", "Cube (MAC)"});
    CHECK(columnOf(app.find<TableView>("Cores"), "l2_hit") == Lines{"0.9", "0.2", "1"});

    auto& diagram = app.find<DataPathDiagram>();
    const std::string tip = app.hover(diagram, diagram.labelRect(DataPath::GmToUb).center().toPoint());
    CHECK(tip == Holding{"40.0 GB/s"});
    CHECK(tip == Holding{"20.0 % of peak"});
    CHECK(diagram.labelRect(DataPath::UbToGm).isEmpty());

    const Scratch out;
    app.exportAs("Data paths");
    app.enterInFileDialog(out / "paths.csv");
    CHECK(contentOf(out / "paths.csv") == Holding{"GM → UB,ai_vector,40,4096000,0.2"});
}

TEST_CASE("another kernel can be chosen, and has no card for what was not recorded")
{
    Files files = mixedKernelFiles("OPPROF_1/softmax/0");
    files["OPPROF_1/add/0/OpBasicInfo.csv"] = "Op Name,Op Type,Task Duration(us)\nadd,vector,5\n";
    const Scratch folder(files);
    Driver app({folder.path()});
    app.choose("Kernel", "add · 5.00 µs");
    CHECK(app.text() == Holding{"add takes 5.00 µs"});
    CHECK(app.text() == Holding{"Not all pipelines were recorded"});
    CHECK_THROWS(app.find<TableView>());
    CHECK_THROWS(app.find<DataPathDiagram>());
}

TEST_CASE("the Overview draws no chart of one bar")
{
    const Scratch one(Files{{"a.json", gpuRank(0)}});
    Driver app({one.path()});
    CHECK_THROWS(app.find<BudgetCard>());
    CHECK_THROWS(app.find<PartsBar>());
}

TEST_CASE("a table leaves out a row that it would cut")
{
    startQt();
    TableView table("Names");
    table.setTable({{{"name", asText("Name")}}, std::vector(9, std::vector<Cell>{std::string("MMMM")})});
    table.resize(200, 120);
    table.show();
    table.resize(200, table.height() - table.viewport()->height() + table.rowHeight(0) * 3 - 4);
    const QImage picture = table.viewport()->grab().toImage();
    const auto isBlank = [&](int row) {
        const QImage strip = picture.copy(0, table.rowViewportPosition(row), 100, table.rowHeight(0) - 6);
        QImage blank = strip;
        blank.fill(strip.pixel(0, 0));
        return strip == blank;
    };
    CHECK_FALSE(isBlank(1));
    CHECK(isBlank(2));
}

TEST_CASE("the lower edge of a scrolled card hides a row that it would cut")
{
    startQt();
    CardScroller scroller("Rows");
    const auto* cover = new CutLineCover(scroller);
    auto* rows = new ExpandingRows;
    for (int count = 0; count < 10; ++count)
        rows->add({.title = "Row", .remark = "A remark"}, [] { return new QWidget; });
    scroller.setContent(rows);
    scroller.setFrameShape(QFrame::NoFrame);
    scroller.resize(400, 3 * ExpandingRow::lineHeight + 10);
    scroller.show();
    QTest::qWait(10);
    CHECK(cover->hiddenHeight() == 10);
}

TEST_CASE("a late rank that is not open can be added from its finding")
{
    Files files = rankWaitingForTwo("job", 0, 3000);
    files.merge(rankWaitingForTwo("job", 1, 3000));
    files.merge(rankWaitingForTwo("late", 2, 9000));
    const Scratch folder(files);
    Driver app({folder / "job"});
    for (ExpandingRow* row : app.window().findChildren<ExpandingRow*>()) {
        if (row->isVisible() && row->content().title.contains("rank 2"))
            app.click(*row, row->rect().center());
    }

    app.clickButton("Add rank 2…");
    app.enterInFileDialog(folder / "job");
    CHECK(app.text() == Holding{"has no profile of a rank that this run lacks"});

    app.clickButton("Add rank 2…");
    app.enterInFileDialog(folder / "late");
    REQUIRE(app.session().runs().size() == 1);
    CHECK(app.focus().run()->ranks.size() == 3);
    CHECK_THROWS(app.find<QPushButton>("Add rank 2…"));
}

TEST_CASE("a log has its facts on the Overview, and a chart of samples only with a batch size")
{
    const Scratch folder(
        Files{{"train.log", "step 1 loss: 0.5 time: 100 ms\nstep 2 loss: 0.4 time: 100 ms\n"}});
    Driver app({folder.path()});
    CHECK(app.text() == Holding{"Typical step"});
    app.goTo("Steps");
    CHECK_FALSE(contains(app.text(), "Samples per second"));
    app.fillIn("Batch size", "8");
    CHECK(app.text() == Holding{"Samples per second"});
    CHECK(app.text() == Holding{"median 80.0"});
}

TEST_CASE("the Steps page sets the step against the vendor's table")
{
    const Scratch folder(torchNpuFiles(0));
    Driver app({folder.path()});
    app.goTo("Steps");
    CHECK(app.text() == Holding{"Stage (800 µs)"});
}

} // namespace npuscope::test
