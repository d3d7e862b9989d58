#include "charts/heat_map.h"
#include "demo/demo_cluster.h"
#include "timeline/timeline_view.h"
#include "widgets/driver.h"

#include <QLineEdit>

namespace npuscope::test {

TEST_CASE("the Ranks page names the late rank, and shows it on one clock with a rank that waits")
{
    Driver app({demoRun("cluster")});
    app.goTo("Ranks");
    CHECK(app.text() == Holding{"Waiting for rank 21 takes"});
    CHECK(app.text() == Holding{"Also: The link from rank 3 to rank 4"});
    const HeatMap::Content& links = app.find<HeatMap>("Links").content();
    CHECK(std::pair(links.spots.back().row, links.spots.back().column) == std::pair(3, 4));

    auto& timeline = app.find<TimelineView>("Ranks on one clock");
    const std::vector<TimelineSide>& sides = timeline.scene().sides;
    REQUIRE(sides.size() == 2);
    CHECK(sides[1].view->figures->device->rank == 21);
    const SideEvent gradients{0, EventRef::op(sides[0].view->figures->device->collectives[1].op)};
    timeline.select(gradients);
    REQUIRE(sides[1].highlight);
    REQUIRE(sides[1].highlight->hits.size() == 1);
    CHECK(std::abs(timeline.scene().rangeOf({1, sides[1].highlight->hits.front().event}).end -
                   timeline.scene().rangeOf(gradients).end) < 5000);

    app.find<QLineEdit>("Ranks, such as 0, 5").selectAll();
    app.fillIn("Ranks, such as 0, 5", "0 3, 31");
    CHECK(sides.size() == 3);
    app.find<QLineEdit>("Ranks, such as 0, 5").selectAll();
    app.fillIn("Ranks, such as 0, 5", "32");
    CHECK(app.text() == Holding{"“32” is not an open rank"});
}

TEST_CASE("beyond 32 ranks the steps are a heat map, whose strongest cell is the late rank")
{
    const Scratch folder(demoClusterFiles({.ranksPerStage = 40, .lateRank = 37}));
    Driver app({folder.path()});
    app.goTo("Ranks");
    auto& map = app.find<HeatMap>("Time outside communication, by rank");
    app.click(map, map.rectOf(map.content().spots.back()).center().toPoint());
    CHECK(app.text() == Holding{"Collectives of rank 37"});
}

TEST_CASE("one click compares the late rank with a typical one")
{
    Driver app({demoRun("cluster")});
    app.goTo("Ranks");
    app.clickButton("Compare with a typical rank");
    CHECK(app.page() == "Compare");
    CHECK(app.find<QLabel>("verdict").text().startsWith(u"rank 21"));
    CHECK(std::ranges::count(columnOf(app.find<TableView>("Op differences"), "name"), "Sort") == 1);
}

} // namespace npuscope::test
