#include "support/json.h"
#include "support/samples.h"
#include "widgets/driver.h"
#include "window/language.h"

#include <QAction>

namespace npuscope::test {
namespace {

void triggerAction(Driver& app, const QString& title)
{
    for (QAction* action : app.window().findChildren<QAction*>()) {
        if (action->text().remove(u'&') == title) {
            action->trigger();
            finishPendingJobs();
            return;
        }
    }
    FAIL("no action " << title.toStdString());
}

} // namespace

TEST_CASE("the window saves a run, and exports its findings and a report")
{
    const Scratch out;
    Driver app({demoRun("slow")});
    triggerAction(app, "Save As…");
    app.enterInFileDialog(out / "saved");
    CHECK(jsonOf({"summary", out / "saved.npuscope"}) == jsonOf({"summary", demoRun("slow")}));
    app.clickButton("Export findings…");
    app.enterInFileDialog(out / "findings.md");
    CHECK(contentOf(out / "findings.md") == Holding{"| aicpu-fallback | high |"});
    triggerAction(app, "Export report…");
    app.enterInFileDialog(out / "report.html");
    CHECK(contentOf(out / "report.html") == Holding{"op types run on the AI CPU"});
    app.clickButton("Show ops");
    CHECK(app.page() == "Operators");
}

TEST_CASE("a large job shows its first rank, and reads another whole when it is chosen")
{
    Files files = torchNpuFiles(0);
    files.merge(torchNpuFiles(1, 50));
    const Scratch job(files);
    Progress progress;
    RunSource source = findRuns(job.path(), progress).at(0);
    source.largeJobBytes = 0;
    Driver app;
    app.window().reopen(source);
    finishPendingJobs();
    REQUIRE(app.focus().run()->views.size() == 2);
    CHECK(app.focus().run()->views[1]->figures->device->outline);
    app.press(Qt::Key_BracketRight, Qt::ControlModifier);
    CHECK(app.focus().viewIndex() == 1);
    CHECK(app.focus().view()->ops().size() == 15);
    app.goTo("Ranks");
    CHECK(columnOf(app.find<TableView>("Collectives"), "name").size() == 3);
    app.goTo("Compare");
    CHECK(columnOf(app.find<TableView>("Op differences"), "name").size() > 2);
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
    CHECK(text == Holding{"一个迭代的时间去向"});
    CHECK(text == Holding{"种算子在 AI CPU 上执行"});
}

} // namespace npuscope::test
