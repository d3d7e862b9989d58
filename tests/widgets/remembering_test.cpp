#include "base/strings.h"
#include "pages/compare_page.h"
#include "saved/sections.h"
#include "support/samples.h"
#include "timeline/lower_panel.h"
#include "timeline/timeline_view.h"
#include "widgets/driver.h"

#include <QSettings>

namespace npuscope::test {
namespace {

/// Two jobs of two ranks each, and settings of their own.
struct RememberingFixture {
    Scratch before{torchNpuJob(2)};
    Scratch after{torchNpuJob(2)};
    Scratch home;
    std::unique_ptr<QSettings> settings = openSettings();

    std::unique_ptr<QSettings> openSettings() const
    {
        startQt();
        return std::make_unique<QSettings>(QString::fromStdString(home / "settings.ini"), QSettings::IniFormat);
    }
};

/// Clicks the convolution of the first step, zooms to it and writes a note on it.
void noteConvolution(Driver& app, const QString& note)
{
    app.goTo("Timeline");
    auto& timeline = app.find<TimelineView>();
    const TimelineScene& scene = timeline.scene();
    const auto lane = std::ranges::find(scene.rows.all(), "AI Core", &TimelineRow::title);
    app.click(*timeline.viewport(), {qRound(scene.xOf(200'000)), scene.topOf(*lane) + 10});
    timeline.setFocus();
    app.press(Qt::Key_F);
    app.press(Qt::Key_N);
    app.fillIn("Note", note);
}

std::vector<TimeMark> marksOn(Driver& app)
{
    app.goTo("Timeline");
    return app.find<TimelineView>().scene().marks;
}

constexpr TimeRange convolution{130'000, 330'000};

} // namespace

TEST_CASE_METHOD(RememberingFixture, "a note is listed, exported, edited and removed, and M does not remove it")
{
    Driver app({before.path()});
    noteConvolution(app, "<b>slow</b> & =1+1");
    REQUIRE(marksOn(app) == std::vector{TimeMark{convolution, "<b>slow</b> & =1+1"}});
    auto& timeline = app.find<TimelineView>();
    CHECK(app.hover(*timeline.viewport(), {qRound(timeline.scene().xOf(200'000)), 8}) ==
          Holding{"&lt;b&gt;slow"});
    timeline.setFocus();
    app.press(Qt::Key_M);
    app.fillIn("Note", "!");
    CHECK(marksOn(app).at(0).note == "<b>slow</b> & =1+1!");

    app.exportAs("Table of this page");
    app.enterInFileDialog(home / "notes.csv");
    CHECK(contentOf(home / "notes.csv") == Holding{"<b>slow</b> & =1+1!,1,130000,200000"});
    app.clickRow(app.find<TableView>("Notes"), 0);
    app.clickButton("Remove");
    CHECK(marksOn(app).empty());
}

TEST_CASE_METHOD(RememberingFixture, "the next start offers the runs, comparison, rank, page, zoom and notes")
{
    TimeRange zoom;
    {
        Driver app({before.path(), after.path()}, settings.get());
        app.choose("Base rank", "rank 1");
        app.choose("New step or range", "Step 2");
        app.session().rename(app.session().runs().front()->id, "as ported");
        app.showRank(1);
        noteConvolution(app, "token=12 in /home/ann/model.py");
        app.choose("Device lanes", "Lanes by stream");
        app.choose("Colour of ops", "Colour by unit");
        zoom = app.find<TimelineView>().scene().viewport.range();
        app.window().close();
    }
    settings = openSettings();
    Driver app({}, settings.get());
    CHECK(app.text() == Holding{"Where you left off\nas ported · "});
    app.clickButton("Continue");
    REQUIRE(app.page() == "Timeline");
    CHECK(app.focus().run()->path == after.path());
    CHECK(app.focus().view()->figures->device->rank == 1);
    CHECK(app.find<TimelineView>().scene().viewport.range() == zoom);
    CHECK(app.find<TimelineView>().scene().rows.byStream);
    CHECK(app.find<QComboBox>("Colour of ops").currentText() == "Colour by unit");
    CHECK(app.focus().view()->nameOf(app.focus().selection().value()) == "Conv2D1");
    CHECK(marksOn(app) == std::vector{TimeMark{convolution, "token=12 in /home/ann/model.py"}});
    app.goTo("Compare");
    const auto [base, other] = app.find<ComparePage>().sides();
    CHECK(std::pair(base.run->name, base.viewIndex) == std::pair(std::string("as ported"), std::size_t{1}));
    CHECK(std::pair(other.window->kind, *other.window->step) == std::pair(WindowKind::Step, std::int64_t{2}));
}

TEST_CASE_METHOD(RememberingFixture,
                 "notes come back whenever their run is opened, and not on a later recording")
{
    const auto traceAt = [](double start) { return eventArray({slice("kernel", "gemm", 0, 7, start, 50)}); };
    const std::string trace = home.write("trace.json", traceAt(1000));
    {
        Driver app({trace}, settings.get());
        app.goTo("Timeline");
        app.find<TimelineView>().setFocus();
        app.press(Qt::Key_N);
        app.fillIn("Note", "all of it");
        app.trigger("Close run");
    }
    const auto countOnOpening = [&] {
        Driver app({trace}, settings.get());
        return marksOn(app).size();
    };
    CHECK(countOnOpening() == 1);
    home.write("trace.json", traceAt(1020));
    CHECK(countOnOpening() == 0);
    home.write("trace.json", traceAt(1000));
    CHECK(countOnOpening() == 1);
}

TEST_CASE_METHOD(RememberingFixture, "a run that is gone is named, and the others open")
{
    {
        Driver app({before.path(), after.path()}, settings.get());
        app.window().close();
    }
    std::filesystem::remove_all(after.path());
    Driver app({}, settings.get());
    app.clickButton("Continue");
    CHECK(app.text() == Holding{after.path()});
    CHECK(app.focus().run()->path == before.path());
    // The folder may be on a disk that is back tomorrow.
    app.window().close();
    CHECK(Preferences(settings.get()).lastSession().runs.size() == 2);
}

TEST_CASE_METHOD(RememberingFixture, "two windows on one run keep each other's notes")
{
    {
        Driver first({before.path()}, settings.get());
        first.window().hide();
        {
            Driver second({before.path()}, settings.get());
            noteConvolution(second, "second");
        }
        first.window().show();
        noteConvolution(first, "first");
    }
    Driver app({before.path()}, settings.get());
    CHECK(marksOn(app) == std::vector{TimeMark{convolution, "first"}, TimeMark{convolution, "second"}});
}

TEST_CASE_METHOD(RememberingFixture, "the pairing and other ranks come back, and a closed panel takes no room")
{
    const Scratch base(torchNpuJob(4));
    const Scratch other(torchNpuJob(4));
    {
        Driver app({base.path(), other.path()}, settings.get());
        app.choose("Pair ops", "By family");
        noteConvolution(app, "opens the panel");
        app.fillIn("Other ranks", "1");
        app.window().close();
    }
    Driver app({}, settings.get());
    app.clickButton("Continue");
    CHECK(app.find<QLineEdit>("Other ranks").text() == "1");
    app.goTo("Compare");
    CHECK(app.find<QComboBox>("Pair ops").currentText() == "By family");
    app.window().hide();

    Driver plain({base.path()}, settings.get());
    plain.goTo("Timeline");
    CHECK(plain.find<LowerPanel>().height() < 60);
}

TEST_CASE_METHOD(RememberingFixture, "a comparison that is saved from the timeline into a run's folder has "
                                     "both runs, and that folder still opens")
{
    const Scratch gpu(Files{{"model.json", tracedModel()}});
    Driver app({gpu / "model.json", after / "rank0_ascend_pt"});
    app.goTo("Timeline");
    app.exportAs("Save As");
    app.enterInFileDialog(after / "both.npuscope");
    CHECK(runCommand({"summary", after / "both.npuscope"}).err == Holding{"2 runs"});
    CHECK(runCommand({"summary", after.path()}).status == 0);
}

TEST_CASE_METHOD(RememberingFixture, "a run may be closed in the middle of a drag")
{
    Driver app({before.path()});
    app.goTo("Timeline");
    auto& timeline = app.find<TimelineView>();
    app.trigger("Close run");
    for (const Qt::KeyboardModifier key : {Qt::ControlModifier, Qt::NoModifier})
        app.drag(*timeline.viewport(), {400, 100}, {600, 100}, key);
    QTest::qWait(200);
    CHECK(app.text() == Holding{"Drop a profiling folder"});
}

TEST_CASE_METHOD(RememberingFixture, "settings that are damaged offer nothing to continue")
{
    settings->setValue("session", QByteArray("\x0a\xff\xff"));
    settings->setValue("marks", QByteArray("\x0a\x05"));
    Driver app({}, settings.get());
    CHECK_FALSE(app.text() == Holding{"Where you left off"});
    app.drop(before.path());
    CHECK(marksOn(app).empty());
}

TEST_CASE_METHOD(RememberingFixture, "Save As on Compare holds both runs, and opens on the same view elsewhere")
{
    const std::string file = home / "both.npuscope";
    std::string verdict;
    {
        const Scratch unrelated(Files{{"secret.json", gpuRank(0)}});
        Driver app({before.path(), after.path()});
        noteConvolution(app, "see /home/ann/model.py");
        app.goTo("Compare");
        app.choose("Base rank", "rank 1");
        app.choose("Pair ops", "By family");
        verdict = app.find<QLabel>("verdict").text().toStdString();
        app.drop(unrelated / "secret.json");
        app.goTo("Compare");
        app.exportAs("Save As");
        app.enterInFileDialog(file);
    }
    std::filesystem::remove_all(before.path());
    std::filesystem::remove_all(after.path());
    CHECK(listSections(file).front().version == versionWithView);

    Driver colleague({file});
    REQUIRE(colleague.session().runs().size() == 2);
    REQUIRE(colleague.page() == "Compare");
    CHECK(colleague.find<QLabel>("verdict").text().toStdString() == verdict);
    CHECK(colleague.find<ComparePage>().sides()[0].viewIndex == 1);
    CHECK(colleague.find<QComboBox>("Pair ops").currentText() == "By family");
    CHECK(marksOn(colleague) == std::vector{TimeMark{convolution, "see ~/model.py"}});

    CHECK(runCommand({"summary", file}).err == Holding{(Path(file) / "run-2").string()});
    CHECK(runCommand({"compare", file + "/run-1", file + "/run-2"}).status == 0);
    // Converting one of them keeps its notes.
    REQUIRE(runCommand({"convert", file + "/run-2", "-o", home / "one.npuscope"}).status == 0);
    CHECK(openRun(home / "one.npuscope").timeline->marks.size() == 1);
}

TEST_CASE_METHOD(RememberingFixture,
                 "a saved view has its range and filters, and new notes in the file join the user's")
{
    const std::string file = home / "run.npuscope";
    const auto save = [&](const QString& note) {
        Driver app({before.path()});
        noteConvolution(app, note);
        app.goTo("Operators");
        app.choose("Group by", "By name");
        app.choose("Step or range", "Step 2");
        app.fillIn("Filter by name", "cast");
        std::filesystem::remove(file);
        app.exportAs("Save As");
        app.enterInFileDialog(file);
        return app.find<TableView>("Hotspots").shownTable().rows;
    };
    const std::vector<std::vector<Cell>> rows = save("first");
    {
        Driver app({file}, settings.get());
        REQUIRE(app.page() == "Operators");
        CHECK(app.find<TableView>("Hotspots").shownTable().rows == rows);
        app.goTo("Timeline");
        app.find<TimelineView>().setFocus();
        app.press(Qt::Key_N);
        app.fillIn("Note", ", and mine");
    }
    save("second");
    Driver app({file}, settings.get());
    CHECK(marksOn(app) ==
          std::vector{TimeMark{convolution, "second"}, TimeMark{convolution, "first, and mine"}});
}

TEST_CASE_METHOD(RememberingFixture,
                 "Back restores the sides of Compare and the choices of Operators, in any language")
{
    Driver app({before.path(), after.path()});
    app.choose("Base rank", "rank 1");
    app.goTo("Operators");
    app.choose("Group by", "By shape");
    app.goTo("Compare");
    app.choose("Base rank", "rank 0");
    app.goTo("Operators");
    app.clickTab("Host calls");
    for (const char* language : {"简体中文", "English"}) {
        app.trigger(language);
        QTest::qWait(1);
        finishPendingJobs();
    }
    CHECK(app.find<TableView>("Host calls").isVisible());
    app.clickButton("Back");
    app.clickButton("Back");
    CHECK(app.find<QComboBox>("Group by").currentText() == "By shape");
    CHECK(app.find<TableView>("Hotspots").isVisible());
    app.clickButton("Back");
    CHECK(app.find<ComparePage>().sides()[0].viewIndex == 1);
}

TEST_CASE_METHOD(RememberingFixture, "a second run is compared at once only if it may be of the same job")
{
    Driver app({before.path()});
    app.drop(home.write("model.json", tracedModel()));
    CHECK(app.page() == "Overview");
    CHECK(app.text() == Holding{"different jobs"});
    app.trigger("Close run");
    app.drop(after.path());
    CHECK(app.page() == "Compare");
}

} // namespace npuscope::test
