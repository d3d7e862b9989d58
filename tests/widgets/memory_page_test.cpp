#include "charts/chart.h"
#include "support/snapshots.h"
#include "widgets/driver.h"

namespace npuscope::test {

TEST_CASE("a snapshot opens on what to shrink, and a click shows the owners of another moment", "[widgets]")
{
    const Scratch scratch({{"snapshot.pkl", snapshotOfSteps(4 << 20)}});
    Driver driver({scratch / "snapshot.pkl"});
    CHECK(driver.page() == "Memory");
    CHECK(driver.text() == Holding{"model.py(11): run keeps growing"});
    auto& table = driver.find<TableView>("Owners of the memory");
    CHECK(columnOf(table, "bytes") == Lines{"25165824", "8388608", "0"});

    auto& chart = driver.find<Chart>("Memory");
    driver.click(chart, chart.pointAt(7.5));
    CHECK(columnOf(table, "bytes") == Lines{"8388608", "0"});
    driver.clickButton("Back to the peak");
    CHECK(columnOf(table, "name").front() == "model.py(11): run");
}

TEST_CASE("two snapshots are compared by owner", "[widgets]")
{
    const Scratch scratch(
        {{"a/snapshot.pkl", snapshotOfSteps(0)}, {"b/snapshot.pkl", snapshotOfSteps(4 << 20)}});
    Driver driver({scratch / "a", scratch / "b"});
    driver.goTo("Compare");
    CHECK(driver.text() == Holding{"Peak memory is 24.0 MiB higher"});
    CHECK(columnOf(driver.find<TableView>("Memory differences"), "delta_bytes").front() == "25165824");
}

} // namespace npuscope::test
