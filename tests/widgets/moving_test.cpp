#include "io/archive.h"
#include "support/samples.h"
#include "widgets/driver.h"

#include <QClipboard>
#include <QFile>
#include <QImage>
#include <QListWidget>
#include <QMenu>
#include <QSettings>

namespace npuscope::test {

namespace {

/// Leaves the open menu for the one that its entry drops down.
QMenu& openInnerMenu(Driver& app, const QString& title)
{
    auto& menu = app.find<QMenu>();
    for (const QAction* action : menu.actions()) {
        if (action->text().remove(u'&') == title) {
            menu.close();
            action->menu()->popup({});
            return *action->menu();
        }
    }
    throw std::runtime_error("no such menu");
}

} // namespace

TEST_CASE("Back undoes a link with its filter, and Forward does it again")
{
    Driver app({demoRun("slow")});
    CHECK_FALSE(app.find<QPushButton>("Back").isEnabled());
    app.clickButton("Show evidence");
    app.clickButton("Show ops");
    REQUIRE(app.page() == "Operators");
    // The finding is about the ops on the AI CPU, and no others.
    const Lines units = columnOf(app.find<TableView>("Hotspots"), "unit");
    CHECK(!units.empty());
    CHECK(std::ranges::count(units, units.front()) == std::ssize(units));

    app.clickButton("Back");
    CHECK(app.page() == "Overview");
    CHECK_FALSE(app.focus().opFilter().ops);
    app.clickButton("Forward");
    CHECK(columnOf(app.find<TableView>("Hotspots"), "unit") == units);
    app.clickButton("Clear filters");
    CHECK(columnOf(app.find<TableView>("Hotspots"), "unit").size() > units.size());
    CHECK_THROWS(app.find<QPushButton>("Clear filters"));
}

TEST_CASE("the top bar switches runs, Back returns, and a closed run is left out")
{
    Driver app({demoRun("gpu"), demoRun("slow")});
    CHECK_THROWS(app.find<QListWidget>("Runs"));
    CHECK(app.text() == Holding{"Synthetic demo data"});
    app.goTo("Steps");
    app.clickButton("Runs");
    app.chooseAction("gpu");
    CHECK(app.focus().run()->name == "gpu");
    app.clickButton("Back");
    CHECK(app.focus().run()->name == "slow");
    app.clickButton("Runs");
    app.chooseAction("Close");
    while (app.find<QPushButton>("Back").isEnabled())
        app.clickButton("Back");
    CHECK(app.focus().run()->name == "gpu");
    app.trigger("Runs at the side");
    CHECK(app.find<QListWidget>("Runs").count() == 1);
}

TEST_CASE("the palette runs a command that is found by its words")
{
    Driver app({demoRun("slow")});
    app.trigger("Find a command…");
    auto& field = app.find<QLineEdit>("Command");
    QTest::keyClicks(&field, "view place");
    QTest::keyClick(&field, Qt::Key_Return);
    finishPendingJobs();
    CHECK(app.page() == "Placement");
}

TEST_CASE("a gap that was shown in the timeline does not narrow the hotspots")
{
    Driver app({demoRun("slow")});
    app.goTo("Operators");
    const Lines all = columnOf(app.find<TableView>("Hotspots"), "name");
    app.goTo("Utilization");
    app.clickRow(app.find<TableView>(), 0, true);
    REQUIRE(app.page() == "Timeline");
    REQUIRE(app.focus().range());
    app.clickButton("Back");
    app.clickButton("Forward");
    REQUIRE(app.focus().range());
    app.goTo("Operators");
    CHECK(columnOf(app.find<TableView>("Hotspots"), "name") == all);
}

TEST_CASE("a workbook from the window says whose figures it holds, and can hold all ranks")
{
    const Scratch out;
    Driver app({demoRun("cluster")});
    const auto textsOfExport = [&](const QString& entry, const std::string& file) {
        app.exportAs(entry);
        app.enterInFileDialog(out / file);
        Progress progress;
        const MountPtr book = mountArchive(out / file, progress);
        return contentOf(book->folder / "xl/sharedStrings.xml");
    };
    CHECK(textsOfExport("Hotspots of all ranks", "all.xlsx") == Holding{"Run: cluster · ranks 0"});
    app.showRank(1);
    app.goTo("Steps");
    CHECK(textsOfExport("Table of", "steps.xlsx") == Holding{"Run: cluster · rank 1"});
    const Scratch withHost(torchNpuFiles(0));
    app.window().open({withHost.path()});
    finishPendingJobs();
    app.goTo("Operators");
    app.clickTab("Host calls");
    app.fillIn("Filter by name", "aten");
    CHECK(textsOfExport("Table of", "host.xlsx") == Holding{"“aten”"});
}

TEST_CASE("the timeline is copied and saved as an image")
{
    const Scratch out;
    Driver app({demoRun("slow")});
    app.goTo("Timeline");
    app.clickButton("Export");
    openInnerMenu(app, "Copy an image of");
    app.chooseAction("The timeline");
    const QImage copied = QGuiApplication::clipboard()->image();
    CHECK(copied.width() > 1000);
    app.clickButton("Export");
    openInnerMenu(app, "Save an image of");
    app.chooseAction("The timeline");
    app.enterInFileDialog(out / "lanes.png");
    CHECK(QImage(QString::fromStdString(out / "lanes.png")).size() == copied.size());
}

TEST_CASE("a pasted path opens, and only what can be opened again is recent, with its step time")
{
    startQt();
    const Scratch folder(Files{{"job/train.log", "per step time: 250 ms\nper step time: 250 ms\n"}});
    QSettings settings(QString::fromStdString(folder / "settings.ini"), QSettings::IniFormat);
    {
        Driver app({}, &settings);
        for (const std::string& text :
             {'"' + std::string(folder / "job/train.log") + "\"\n", std::string("KeyError: 'a'\n")}) {
            QGuiApplication::clipboard()->setText(QString::fromStdString(text));
            app.trigger("Paste a log or a path");
            finishPendingJobs();
        }
        REQUIRE(app.session().runs().size() == 2);
        CHECK(app.session().runs().front()->name == "train.log");
    }
    CHECK(settings.value("recent").toStringList().size() == 1);
    Driver app({}, &settings);
    CHECK(app.text() == Holding{"250 ms / step"});
    CHECK(app.text() == Holding{QDate::currentDate().toString("yyyy-").toStdString()});
    std::filesystem::remove(folder / "job/train.log");
    app.clickLink("job");
    CHECK(settings.value("recent").toStringList().empty());
    CHECK(app.text() == Holding{"no such file"});
}

TEST_CASE("the start page's code is copied for the chosen framework")
{
    Driver app;
    app.clickTab("MindSpore");
    app.clickButton("Copy");
    CHECK(QGuiApplication::clipboard()->text().startsWith("from mindspore import profiler"));
}

TEST_CASE("a crash leads to the line of its cause, with no empty chart beside it")
{
    const Scratch folder(
        Files{{"a.log",
               "EZ9999: Inner Error!\n    core 0\n    core 1\n    errorStr: the address is out of range\n"}});
    Driver app({folder.path()});
    app.clickButton("Show in the log");
    CHECK(app.text() == Holding{"errorStr: the address is out of range"});
    CHECK_FALSE(app.text() == Holding{"No step times"});
    app.goTo("Operators");
    app.exportAs("Table of");
    CHECK(app.text() == Holding{"no rows to export"});
}

TEST_CASE("the panes of a kernel test are not kept for other runs", "[corpus]")
{
    if (!hasCorpus())
        return;
    Driver app({demoRun("slow")});
    app.goTo("Operators");
    const int height = app.find<TableView>("Hotspots").height();
    app.window().open({corpusCase("opprof-gemv-board")});
    finishPendingJobs();
    app.goTo("Operators");
    CHECK(app.find<TableView>("Hotspots").height() < height);
    app.clickButton("Runs");
    app.chooseAction("slow");
    CHECK(app.find<TableView>("Hotspots").height() == height);
}

} // namespace npuscope::test
