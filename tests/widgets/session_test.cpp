#include "style/text.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"
#include "support/sectioned_trace.h"
#include "support/small_demo.h"
#include "timeline/timeline_view.h"
#include "widgets/driver.h"
#include "window/page_stack.h"

#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QTest>

namespace npuscope::test {

namespace {

/// Holds up the session's writing until it is opened.
class Gate {
public:
    Session::Writer writer() const
    {
        return [opened = m_opened](Workspace&, Progress&) {
            opened.wait();
            return Message();
        };
    }
    void open() { m_promise.set_value(); }

private:
    std::promise<void> m_promise;
    std::shared_future<void> m_opened = m_promise.get_future();
};

/// Chooses the file of Save As without waiting for it to be written.
void startSaving(Driver& app, const std::string& path)
{
    app.trigger("Save As…");
    auto& name = app.find<QLineEdit>("fileNameEdit");
    name.setText(QString::fromStdString(path));
    QTest::keyClick(&name, Qt::Key_Return);
}

} // namespace

TEST_CASE("a rank that is not in memory is read when it is chosen")
{
    const Scratch job(torchNpuJob(3));
    Driver app({job.path()}, nullptr, 0);
    REQUIRE(app.focus().run()->ranks.size() == 3);
    app.showRank(0);
    CHECK_FALSE(app.focus().access().viewIfReady(*app.focus().run(), 2));
    app.press(Qt::Key_BracketLeft, Qt::ControlModifier);
    CHECK(app.focus().view()->figures->device->rank == 2);
    app.goTo("Ranks");
    CHECK(columnOf(app.find<TableView>("Collectives"), "name").size() == 3);
    app.goTo("Compare");
    app.choose("Base rank", "rank 2");
    CHECK(app.text() == Holding{"than rank 2"});
}

TEST_CASE("a rank whose files are gone is an error, and the window stays on its rank")
{
    const Scratch job(torchNpuJob(3));
    Driver app({job.path()}, nullptr, 0);
    app.showRank(0);
    std::filesystem::remove_all(job / "rank2_ascend_pt");
    app.choose("Rank", "rank 2");
    CHECK(app.find<QLabel>("error").text().toStdString() == Holding{"rank2_ascend_pt"});
    CHECK(app.find<QComboBox>("Rank").currentText() == "rank 0, device 0");
}

TEST_CASE("another language keeps the runs, the options and what is on show, and reads nothing again")
{
    Files files = torchNpuJob(2);
    files["train.log"] = "step 1 time: 0.2\nstep 2 time: 0.2\n";
    const Scratch job(files);
    Driver app({job.path()});
    app.choose("Rank", "rank 1");
    app.goTo("Steps");
    app.fillIn("Batch size", "30");
    std::filesystem::remove_all(job.path());

    app.trigger("简体中文");
    finishPendingJobs();
    const std::string page = app.window().findChild<PageStack*>()->currentKey();
    const std::string text = app.text();
    applyLanguage(Language::English);
    CHECK(page == "steps");
    CHECK(app.focus().viewIndex() == 1);
    CHECK(text == Holding{"典型迭代"});
    CHECK(text == Holding{"150.0"});
}

TEST_CASE("another language while 64 ranks load loses none of them")
{
    const Scratch job(torchNpuJob(64));
    Driver app;
    app.window().open({job.path()});
    if (GENERATE(false, true))
        REQUIRE(QTest::qWaitFor([&] { return !app.session().runs().empty(); }, 30'000));
    app.trigger("简体中文");
    finishPendingJobs();
    applyLanguage(Language::English);
    REQUIRE(app.focus().run());
    CHECK(app.focus().run()->ranks.size() == 64);
}

TEST_CASE("quitting during Save As writes the file first, even of a run that was closed")
{
    const Scratch job(torchNpuJob(2));
    const Scratch out;
    Driver app({job.path()});
    Gate gate;
    app.session().write(out / "first", gate.writer());
    startSaving(app, out / "saved.npuscope");
    app.trigger("Close run");
    app.trigger("Quit");
    CHECK(app.window().isVisible());
    CHECK(app.text() == Holding{"closes once the file is written"});
    gate.open();
    finishPendingJobs();
    CHECK_FALSE(app.window().isVisible());
    CHECK(jsonOf({"summary", out / "saved.npuscope"})["devices"].size() == 2);
}

TEST_CASE("a write that fails keeps the window open, and any error of a job is shown")
{
    Driver app({demoRun("fixed")});
    app.session().write("file", [](Workspace&, Progress&) -> Message { throw std::length_error("too long"); });
    app.trigger("Quit");
    finishPendingJobs();
    CHECK(app.window().isVisible());
    CHECK(app.find<QLabel>("error").text() == "too long");
}

TEST_CASE("an op table is shown ahead of its trace, says so, and gives way to the whole")
{
    const Scratch job(torchNpuFiles(0));
    Driver app;
    app.session().setLargeFiles({.isPreviewed = 0});
    std::string saidMeanwhile;
    QObject::connect(&app.session(), &Session::opened, [&] { saidMeanwhile = app.text(); });
    app.drop(job.path());
    CHECK(saidMeanwhile == Holding{"from the op table alone"});
    CHECK_FALSE(app.focus().run()->isPreview());
    CHECK(app.focus().view()->ops().frameworkOp.recorded());
    CHECK_FALSE(contains(app.text(), "from the op table alone"));
}

TEST_CASE("a sample of a large trace is shown as partial while it is read, and the runs keep their order")
{
    const Scratch folder(Files{{"large.json", sectionedTrace()}});
    Driver app;
    app.session().setLargeFiles({.isSampled = 1 << 20});
    std::string saidMeanwhile;
    std::size_t rowsMeanwhile = 0;
    QObject::connect(&app.session(), &Session::sampleChanged, [&] {
        if (!app.session().sample())
            return;
        saidMeanwhile = app.text();
        rowsMeanwhile = app.find<TableView>("Top op types in the sample").table().rows.size();
    });
    app.window().open({folder / "large.json", demoRun("fixed")});
    finishPendingJobs();
    CHECK(saidMeanwhile == Holding{"Partial: a first look at large.json"});
    CHECK(rowsMeanwhile == 2);
    CHECK_FALSE(contains(app.text(), "Partial"));
    REQUIRE(app.session().runs().size() == 2);
    CHECK(app.session().runs().front()->ranks.front()->total.count == 24'001);
}

TEST_CASE("a sample goes when the reading is cancelled")
{
    const Scratch folder(Files{{"large.json", sectionedTrace()}});
    Driver app;
    app.session().setLargeFiles({.isSampled = 0});
    app.window().open({folder / "large.json"});
    REQUIRE(QTest::qWaitFor([&] { return app.session().sample().has_value(); }));
    app.session().foremostQueue()->cancel();
    CHECK_FALSE(contains(app.text(), "Partial"));
    CHECK(app.text() == Holding{"No run is open"});
}

TEST_CASE("a file that keeps its arguments and then changes or goes gives a message on every page")
{
    const bool isRemoved = GENERATE(false, true);
    // The arguments of a trace of a few kilobytes are always packed.
    const Files files = GENERATE(
        torchNpuFiles(0), Files{{"model.json", replaced(tracedModel(), ",\n", "," + std::string(300, ' '))}});
    const Scratch job(files);
    Driver app;
    app.session().setLargeFiles({.keepsArguments = 0});
    app.drop(job.path());
    for (const auto& [name, content] : files) {
        job.write(name, ' ' + content);
        if (isRemoved)
            std::filesystem::remove(job / name);
    }
    for (const PageEntry* page : allPages()) {
        app.window().showPage(page->key);
        finishPendingJobs();
    }
    app.focus().showEvent(EventRef::op(0));
    finishPendingJobs();
    app.press(Qt::Key_C, Qt::ControlModifier);
    const char* message = isRemoved ? "can no longer be read" : "has changed since the run was opened";
    CHECK(QApplication::clipboard()->text().toStdString() == Holding{message});
    CHECK(app.text() == Holding{message});
}

TEST_CASE("a page that is chosen before the lanes are built is filled once they are")
{
    const PageEntry* page = GENERATE(from_range(allPages()));
    Driver app;
    QObject::connect(&app.session(), &Session::openingFinished, [&] { app.window().showPage(page->key); });
    app.drop(smallDemoRun("fixed"));
    CHECK(app.focus().view()->hasLanes());
    CHECK_FALSE(contains(app.text(), "Reading"));
}

TEST_CASE("an op that is asked for before the lanes are built is shown once they are")
{
    Driver app;
    QObject::connect(&app.session(), &Session::openingFinished, [&] {
        CHECK_FALSE(app.focus().view()->hasLanes());
        app.focus().showEvent(EventRef::op(40));
    });
    app.drop(demoRun("fixed"));
    const TimelineView& timeline = app.find<TimelineView>();
    REQUIRE(timeline.selection());
    CHECK(timeline.selection()->event == EventRef::op(40));
    CHECK(timeline.scene().visibleOf(0).length() < app.focus().view()->openingRange().length() / 10);
}

} // namespace npuscope::test
