#include "style/text.h"
#include "support/json.h"
#include "support/samples.h"
#include "widgets/driver.h"
#include "window/launcher.h"

#include <QAction>

namespace npuscope::test {

TEST_CASE("the window saves a run, and exports its findings and a report")
{
    const Scratch out;
    Driver app({demoRun("slow")});
    app.trigger("Save As…");
    app.enterInFileDialog(out / "saved");
    CHECK(jsonOf({"summary", out / "saved.npuscope"}) == jsonOf({"summary", demoRun("slow")}));
    app.exportAs("Findings");
    app.enterInFileDialog(out / "findings.md");
    CHECK(contentOf(out / "findings.md") == Holding{"| aicpu-fallback | high |"});
    app.exportAs("Report");
    app.enterInFileDialog(out / "report.html");
    CHECK(contentOf(out / "report.html") == Holding{"op types run on the AI CPU"});
    app.clickButton("Show evidence");
    app.clickButton("Show ops");
    CHECK(app.page() == "Operators");
}

TEST_CASE("a pattern typed on the Steps page reads the log again")
{
    const Scratch folder(Files{{"train.log", "loss: 0.5 took=0.25\nloss: 0.4 took=0.25\n"}});
    Driver app({folder.path()});
    app.goTo("Steps");
    app.fillIn("Pattern, such as t=([0-9.]+)", "took=([0-9.]+)");
    CHECK(app.text() == Holding{"median 250 ms"});
}

TEST_CASE("the window speaks Chinese")
{
    startQt();
    applyLanguage(Language::Chinese);
    const std::string text = Driver(std::vector<Path>{demoRun("slow")}).text();
    applyLanguage(Language::English);
    CHECK(text == Holding{"574 ms 的耗时拆解"});
    CHECK(text == Holding{"种算子在 AI CPU 上执行"});
}

TEST_CASE("the window saves no run under the name of a table")
{
    const Scratch out;
    Driver app({demoRun("slow")});
    app.trigger("Save As…");
    app.enterInFileDialog(out / "x.csv");
    CHECK(app.text() == Holding{"name the output FILE.npuscope"});
    CHECK_FALSE(std::filesystem::exists(out / "x.csv"));
}

TEST_CASE("screenshot reads standard input")
{
    startQt();
    const Scratch out;
    CHECK(runPiped(gpuRank(0), {"screenshot", "-", "-o", out / "a.png"}, windowCommands()).status == 0);
    CHECK(contentOf(out / "a.png").starts_with("\x89PNG"));
}

} // namespace npuscope::test
