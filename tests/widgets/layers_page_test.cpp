#include "charts/bar_list.h"
#include "comparing/layer_strips.h"
#include "comparing/parts_tree.h"
#include "style/text.h"
#include "timeline/timeline_view.h"
#include "trees/tree_view.h"
#include "widgets/driver.h"

namespace npuscope::test {
namespace {

QPoint middleOfLayer(const BandsInBox& strip, int number)
{
    std::vector<int> columns;
    for (int x = strip.box.left(); x < strip.box.right(); ++x) {
        const std::optional<Row> band = strip.bandAt(x);
        if (band && strip.layerOf(*band) && strip.layerOf(*band)->number == number)
            columns.push_back(x);
        else if (!columns.empty())
            break;
    }
    return {columns.at(columns.size() / 2), strip.box.center().y()};
}

} // namespace

TEST_CASE("the Model page says what one layer costs, and a part leads to its ops")
{
    Driver app({demoRun("llm-npu")});
    app.goTo("Model");
    CHECK(app.text() == Holding{"Each of the 12 layers computes for 3.32 ms forward"});
    CHECK(app.text() == Holding{"is in the MLP\nLayers are inferred"});
    auto& bars = app.find<BarList>("The mean layer");
    app.click(bars, bars.pieceRect(0, bars.bars()[0].pieces[3]).center().toPoint());
    CHECK(app.find<CallTreeView>().currentIndex().data().toString() == "MLP");
    app.clickButton("Show ops");
    CHECK(columnOf(app.find<TableView>("Hotspots"), "name") ==
          Lines{"MatMulV2", "Cast", "Slice", "Mul", "Swish", "Add"});
    app.choose("Group by", "By layer");
    CHECK(columnOf(app.find<TableView>("Hotspots"), "name") == Lines{"Forward · MLP"});
}

TEST_CASE("the timeline has lanes of phases and layers, and a click on a layer makes it the range")
{
    Driver app({demoRun("llm-npu")});
    app.goTo("Timeline");
    auto& timeline = app.find<TimelineView>();
    const TimelineScene& scene = timeline.scene();
    const Step& step = scene.sides[0].view->steps()[0];
    timeline.move([&](Viewport& view) { view.show(step.range().shifted(-scene.sides[0].origin)); });
    const auto bandsOf = [&](TimelineRow::Kind kind) {
        return scene.bandsOf(*std::ranges::find(scene.rows.all(), kind, &TimelineRow::kind)).value();
    };
    CHECK(app.hover(*timeline.viewport(), middleOfLayer(bandsOf(TimelineRow::Kind::Phases), 0)) ==
          Holding{"Forward, 12 layers"});
    app.click(*timeline.viewport(), middleOfLayer(bandsOf(TimelineRow::Kind::Layers), 3));
    const OpTable& ops = scene.sides[0].view->ops();
    // One op precedes the layers, and each has 16.
    CHECK(app.focus().range()->start == ops.start[1 + 3 * 16]);
    CHECK(app.focus().range()->end == ops.range(4 * 16).end);
}

TEST_CASE("two runs with layers open layer beside layer, and one click shows a part's kernels on both sides")
{
    Driver app({demoRun("llm-gpu"), demoRun("llm-npu")});
    CHECK(app.text() == Holding{"The mean of 12 layers"});
    auto& parts = app.find<PartsTree>();
    QTreeWidgetItem* mlp = parts.topLevelItem(0);
    CHECK(mlp->text(0) == "MLP");
    app.click(*parts.viewport(), parts.visualItemRect(mlp).center());
    REQUIRE(mlp->isExpanded());
    CHECK(mlp->child(3)->text(0) == "swiglu_forward_kernel");
    CHECK(mlp->child(3)->text(3) == "Swish");

    auto& strips = app.find<LayerStrips>();
    app.click(strips, middleOfLayer(strips.stripOf(1), 11));
    CHECK(app.text() == Holding{"Layer 11\n"});
    CHECK(parts.topLevelItem(0)->isExpanded());
    app.clickTab("Backward");
    CHECK(app.text() == Holding{"Layer 11, backward"});
    app.clickButton("Show the mean");
    CHECK(app.text() == Holding{"The mean of 12 layers, backward"});

    const Scratch folder;
    app.exportAs("Kernels of the layer");
    app.enterInFileDialog(folder / "layers.csv");
    CHECK(contentOf(folder / "layers.csv") == Holding{"MLP,swiglu_backward_kernel,SwishGrad,"});

    parts.setCurrentItem(parts.topLevelItem(0)->child(0));
    QTest::keyClick(&parts, Qt::Key_Return);
    const TimelineScene& scene = app.find<TimelineView>().scene();
    CHECK(scene.sides[1].view->nameOf(scene.sides[1].selection.value()) == "aclnnMatMulV2");
    CHECK(scene.sides[0].selection);

    app.clickTab("Layer");
    auto& causes = app.find<BarList>("What makes the difference");
    CHECK(causes.bars()[0].title == "MLP");
    const auto outside =
        std::ranges::find(causes.bars(), "Optimizer", &BarList::Bar::title) - causes.bars().begin();
    REQUIRE(outside < std::ssize(causes.bars()));
    app.click(causes, causes.rowRect(static_cast<int>(outside)).center());
    CHECK(app.find<TimelineView>().isVisible());
    app.click(causes, causes.rowRect(0).center());
    CHECK(app.find<PartsTree>().currentItem()->text(0) == "MLP");
}

TEST_CASE("both timelines colour their ops by family, as the bars of the causes do")
{
    Driver app({demoRun("llm-gpu"), demoRun("llm-npu")});
    app.clickTab("Timelines");
    auto& timeline = app.find<TimelineView>();
    timeline.move([](Viewport& view) { view.show({0, 2'000'000}); });
    const QImage picture = timeline.viewport()->grab().toImage();
    const std::vector<BarList::Bar>& bars = app.find<BarList>("What makes the difference").bars();
    const QColor ofMatmuls = std::ranges::find(bars, "Matmul", &BarList::Bar::title)->pieces.front().colour;
    for (const std::size_t side : {0, 1}) {
        const TimelineSide& shown = timeline.scene().sides[side];
        const Row matmul = shown.view->ops().firstFrom(shown.window->start) + 2;
        const QRectF box = timeline.scene().boxOf({side, EventRef::op(matmul)}).value();
        CHECK(picture.pixelColor(QPointF(box.right() - 3, box.center().y()).toPoint()) == ofMatmuls);
    }
}

TEST_CASE("the user gives each side's batch, and the verdict is then per sample")
{
    Driver app({demoRun("llm-gpu"), demoRun("llm-npu")});
    const auto verdict = [&] { return app.find<QLabel>("verdict").text().toStdString(); };
    app.clickButton("Batch…");
    QTest::keyClicks(&app.find<QLineEdit>("Base amount"), "4");
    app.fillIn("New amount", "8");
    CHECK(verdict() == "llm-npu is 1.6× faster than llm-gpu: 25.7 ms → 15.9 ms per sample");
    CHECK(app.text() == Holding{"scaled from its 8 samples to the base's 4"});
    app.clickButton("Swap");
    CHECK(verdict() == "llm-gpu is 1.6× slower than llm-npu: 15.9 ms → 25.7 ms per sample");
    app.trigger("简体中文");
    finishPendingJobs();
    const std::string inChinese = verdict();
    applyLanguage(Language::English);
    CHECK(inChinese == Holding{"每个样本"});
}

TEST_CASE("two versions of a kernel open on their pipelines")
{
    const std::string titles = "Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us),aiv_time(us),"
                               "aiv_total_cycles,aiv_scalar_ratio\n";
    const Scratch folder({{"old/op_summary.csv", titles + "k,Norm,AI_VECTOR_CORE,10,1000,400,9,0.7\n"},
                          {"new/op_summary.csv", titles + "k,Norm,AI_VECTOR_CORE,10,20,5,9,0.2\n"}});
    Driver app({folder / "old", folder / "new"});
    const auto& table = app.find<TableView>("Pipelines of both runs");
    CHECK(columnOf(table, "name") == Lines{"Whole call", "On the core", "Scalar"});
    CHECK(columnOf(table, "delta_ns").back() == "-279000");
}

} // namespace npuscope::test
