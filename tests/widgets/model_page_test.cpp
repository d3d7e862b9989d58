#include "charts/roofline_plot.h"
#include "pages/expanding_rows.h"
#include "support/catch.h"
#include "support/samples.h"
#include "trees/flame_graph.h"
#include "trees/tree_view.h"
#include "widgets/driver.h"

#include <QAbstractItemModelTester>
#include <qcustomplot.h>

namespace npuscope::test {

TEST_CASE("a node of the model filters Operators and lights up the timeline")
{
    const Scratch folder({{"a.json", tracedModel()}});
    Driver app({folder.path()});
    app.goTo("Model");
    CHECK(app.text() == Holding{"Linear_0 has the most self time: 40.0 µs"});
    auto& tree = app.find<CallTreeView>();
    const QAbstractItemModelTester tester(tree.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);

    // The root, Net_0, Linear_0, then Linear_1.
    auto& flames = app.find<FlameGraph>();
    app.click(flames, flames.boxOf(3).center().toPoint());
    CHECK(tree.currentIndex().data().toString() == "Linear_1");
    CHECK(app.focus().highlight()->hits.size() == 2);
    app.clickButton("Show ops");
    CHECK(app.page() == "Operators");
    CHECK(columnOf(app.find<TableView>("Hotspots"), "name") == Lines{"gemm", "splitKreduce"});
    app.clickButton("Only these ops: Linear_1 · show all");
    CHECK(app.find<TableView>("Hotspots").table().rows.size() == 7);

    app.goTo("Model");
    app.clickButton("Fold layers");
    CHECK(app.text() == Holding{"Linear has the most self time: 60.0 µs"});
    app.clickTab("Bottom-up");
    CHECK(tree.model()->index(0, 0).data().toString() == "Linear");
}

TEST_CASE("a point of the roofline leads to its ops, and a peak can be given there")
{
    const Scratch folder({{"a.json", tracedModel()}});
    Driver app({folder.path()});
    app.goTo("Operators");
    app.clickTab("Roofline");
    CHECK(columnOf(app.find<TableView>("Ops by shape"), "peak_share").at(0) == Holding{"0.1446"});
    app.fillIn("Peak TFLOPS", "286.33");
    CHECK(columnOf(app.find<TableView>("Ops by shape"), "peak_share").at(0) == Holding{"0.5000"});
    auto& plot = app.find<RooflinePlot>();
    app.click(plot, plot.placeOfRow(0));
    CHECK(app.page() == "Timeline");
    CHECK(app.focus().highlight()->hits.size() == 3);
    CHECK(app.text() == Holding{"Compared with the chip’s peak"});
}

TEST_CASE("the roofline's labels stay below its top and clear of the line of the memory")
{
    startQt();
    RooflinePlot roofline;
    roofline.resize(900, 300);
    roofline.show();
    // Five decades leave the highest roof very near the top.
    roofline.setPoints({{0, 1, 1e10, 1}}, {{1.3e15, "峰值 1,300 TFLOPS"}}, 5.3e12, "5,300 GB/s");
    const auto* plot = roofline.findChild<QCustomPlot*>();
    const auto* roof = qobject_cast<QCPItemText*>(plot->item(0));
    CHECK(roof->topLeft->pixelPosition().y() >= plot->axisRect()->top());
    // The line rises to the right, so the label's upper left corner is its nearest.
    const QPointF corner = qobject_cast<QCPItemText*>(plot->item(1))->topLeft->pixelPosition();
    CHECK(corner.y() + 1 >= plot->yAxis->coordToPixel(plot->xAxis->pixelToCoord(corner.x()) * 5.3e12));
}

TEST_CASE("a line of the budget leads to the host calls behind it, also of a range")
{
    const Scratch folder({{"a.json", tracedModel()}});
    Driver app({folder.path()});
    CHECK(app.text() == Holding{"of it is long waits for the host"});
    app.click(app.find<ExpandingRow>("Idle, waiting for the host"), {30, 10});
    CHECK(app.text() == Holding{"aten::item, from net.py(5): train: 6.00 ms per step"});
    app.clickButton("Show host calls");
    CHECK(columnOf(app.find<TableView>("Idle time"), "name").front() == "aten::item");
    app.focus().setRange(TimeRange{3'000'000, 4'000'000});
    app.goTo("Operators");
    app.clickTab("Host calls");
    CHECK(columnOf(app.find<TableView>("Host calls"), "self_ns").front() == "1000000");
}

} // namespace npuscope::test
