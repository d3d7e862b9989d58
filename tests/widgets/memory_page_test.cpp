#include "charts/chart.h"
#include "support/snapshots.h"
#include "widgets/driver.h"

namespace npuscope::test {

TEST_CASE("a snapshot opens on what to shrink, and a click shows the owners of another moment", "[widgets]")
{
    const Scratch scratch({{"snapshot.pkl", snapshotOfSteps(4 << 20)}});
    Driver driver({scratch / "snapshot.pkl"});
    CHECK(driver.page() == "memory");
    CHECK_THAT(driver.text(), Contains("model.py(11): run keeps growing"));
    auto& table = driver.find<TableView>("Owners of the memory");
    CHECK(columnOf(table, "bytes") == Lines{"24.0 MiB", "8.00 MiB", "0 B"});

    auto& chart = driver.find<Chart>("Memory");
    driver.click(chart, chart.pointAt(7.5));
    CHECK(columnOf(table, "bytes") == Lines{"8.00 MiB", "0 B"});
    driver.clickButton("Back to the peak");
    CHECK(columnOf(table, "name").front() == "model.py(11): run");
}

TEST_CASE("two snapshots are compared by owner", "[widgets]")
{
    const Scratch scratch({{"a/snapshot.pkl", snapshotOfSteps(0)}, {"b/snapshot.pkl", snapshotOfSteps(4 << 20)}});
    Driver driver({scratch / "a", scratch / "b"});
    driver.goTo("Compare");
    CHECK_THAT(driver.text(), Contains("peak is 24.0 MiB higher"));
    CHECK(columnOf(driver.find<TableView>("Memory differences"), "delta_bytes").front() == "+24.0 MiB");
}

} // namespace npuscope::test
