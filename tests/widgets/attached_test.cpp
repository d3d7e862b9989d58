#include "charts/chart.h"
#include "widgets/driver.h"

namespace npuscope::test {
namespace {

std::string epochsOf(const std::vector<int>& milliseconds)
{
    std::string log;
    for (const int time : milliseconds)
        log += "step 1 loss: 0.5 time: " + std::to_string(time) + " ms\n";
    return log;
}

} // namespace

TEST_CASE("a failed run's log gives the cause at once, and its lines under Steps")
{
    const Scratch folder(
        Files{{"train.log", epochsOf({100, 200, 900}) + "<b>before</b>\nEZ9999: Inner Error!\nexit with 0\n"}});
    Driver app({folder.path()});
    CHECK(app.text() == Holding{"The run failed: EZ9999"});
    for (const char* page : {"Timeline", "Operators", "Placement", "Utilization", "Memory", "Ranks", "Steps"})
        app.goTo(page);
    CHECK(app.text() == Holding{"median 200 ms"});
    CHECK(app.text() == Holding{"4: <b>before</b>"});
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
    CHECK(app.text() == Holding{"off.cfg"});
    app.drop(folder / "b/smi");
    app.goTo("Utilization");
    CHECK(app.text() == Holding{"4 peaks, about 3 samples apart"});
}

TEST_CASE("two logs compare, with their losses overlaid")
{
    const Scratch folder(
        Files{{"gpu/a.log", epochsOf({100, 100, 100})}, {"npu/b.log", epochsOf({660, 660, 660})}});
    Driver app({folder.path() / "gpu", folder.path() / "npu"});
    CHECK(app.text() == Holding{"6.6× slower"});
    CHECK(app.text() == Holding{"no split is possible"});
    CHECK(app.find<Chart>("Loss").view() == ChartSpan{-0.5, 2.5});
}

} // namespace npuscope::test
