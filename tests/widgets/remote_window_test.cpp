#include "pages/page.h"
#include "support/samples.h"
#include "widgets/driver.h"
#include "window/ssh_prompt.h"

#include <QSettings>

namespace npuscope::test {
namespace {

/// Puts a stand-in for ssh on the PATH, which runs the shell here with this build as the server's npuscope. The
/// real ssh has a test of its own.
struct ServerHere {
    ServerHere()
    {
        for (const auto& [name, script] :
             {std::pair("ssh", "case \"$*\" in *locked*) echo 'Permission denied "
                               "(publickey).' >&2; exit 255;; esac; exec env -i PATH=\"$PATH\" sh"),
              {"npuscope", "exec '" NPUSCOPE_PROGRAM "' \"$@\""}})
            std::filesystem::permissions(programs.write(name, std::string("#!/bin/sh\n") + script),
                                         std::filesystem::perms::owner_all);
        qputenv("PATH", QByteArray::fromStdString(programs.path()) + ':' + path);
    }
    ServerHere(const ServerHere&) = delete;
    ServerHere& operator=(const ServerHere&) = delete;
    ~ServerHere() { qputenv("PATH", path); }

    Scratch programs;
    QByteArray path = qgetenv("PATH");
};

void openRemote(Driver& app, const std::string& path)
{
    app.trigger("Open remote…");
    QTest::keyClicks(&app.find<QComboBox>("Remote path"), QString::fromStdString(path));
    app.clickButton("Open");
}

} // namespace

TEST_CASE_METHOD(ServerHere,
                 "the window has digests of a server's ranks first, and a whole rank when it is looked at")
{
    startQt();
    const Scratch job(torchNpuJob(4));
    QSettings settings(QString::fromStdString(programs / "settings.ini"), QSettings::IniFormat);
    const auto rankTable = [](Driver& app) {
        app.goTo("Ranks");
        return app.find<Page>().exported()->table.rows;
    };
    const auto local = [&] {
        Driver app({job.path()});
        return rankTable(app);
    }();
    {
        Driver app({}, &settings);
        openRemote(app, "box:" + job.path());
        REQUIRE(app.focus().run()->ranks.size() == 4);
        CHECK(app.text() == Holding{"still on the server"});
        CHECK(rankTable(app) == local);
        const std::size_t digests = app.focus().run()->digestedCaptures;
        app.showRank(3);
        QTest::qWait(1);
        CHECK(app.focus().view()->ops().size() == 15);
        CHECK(app.focus().run()->digestedCaptures == digests - 1);
        app.clickLink("Fetch all ranks");
        CHECK(app.focus().run()->digestedCaptures == 0);
        app.window().close();
    }
    CHECK(settings.value("recent").toStringList() == QStringList{QString::fromStdString("box:" + job.path())});
    Driver app({}, &settings);
    app.clickButton("Continue");
    CHECK(app.focus().view()->figures->device->rank == 3);
}

TEST_CASE_METHOD(ServerHere, "a step pattern reads the log beside a profile again on its server")
{
    Files files = torchNpuFiles(0);
    files["train.log"] =
        "per step time: 250 ms, mine 2\nper step time: 250 ms, mine 2\nper step time: 250 ms, mine 2\n";
    const Scratch job(files);
    Driver app;
    openRemote(app, "box:" + job.path());
    app.session().setOptions(app.focus().run()->id,
                             {.timeUnit = 1'000'000'000, .stepPattern = R"(mine (\d+))"});
    finishPendingJobs();
    CHECK(app.focus().run()->logFigures->times.typical == 2'000'000'000);
}

TEST_CASE_METHOD(ServerHere, "a refusal by ssh is shown in its own words")
{
    Driver app;
    openRemote(app, "locked:/data");
    CHECK(app.text() == Holding{"Permission denied (publickey)."});
}

TEST_CASE("a prompt of ssh hides a password, and trusts a key only on Yes")
{
    Driver app;
    QStringList answers;
    const auto take = [&](const QString& answer) { answers += answer; };
    SshPrompt::show("ann@box's password: ", {}, take);
    CHECK(app.find<QLineEdit>("Answer to ssh").echoMode() == QLineEdit::Password);
    app.fillIn("Answer to ssh", "open sesame");
    const QString question = "Are you sure you want to continue connecting (yes/no/[fingerprint])? ";
    QTest::keyClick(SshPrompt::show(question, {}, take), Qt::Key_Return);
    CHECK(answers == QStringList{"open sesame"});
    SshPrompt::show(question, {}, take);
    app.clickButton("&Yes");
    CHECK(answers == QStringList{"open sesame", "yes"});
}

} // namespace npuscope::test
