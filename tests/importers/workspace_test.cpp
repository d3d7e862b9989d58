#include "export/json_writers.h"
#include "support/catch.h"
#include "support/samples.h"
#include "workspace/workspace.h"

#include "base/parallel.h"
#include <future>

namespace npuscope::test {

namespace {

struct WorkspaceFixture {
    Scratch job{torchNpuJob(8)};
    Progress progress;

    RunPtr openIn(Workspace& workspace) { return workspace.open(findOnlyRun(job.path()), {}, progress); }

    std::string summaryIn(Workspace& workspace)
    {
        const RunPtr run = workspace.readAllRanks(openIn(workspace)->id, progress);
        return summaryAsJson(*run, run->ranks, workspace.diagnose(*run, run->ranks, progress), inEnglish);
    }
};

} // namespace

TEST_CASE_METHOD(WorkspaceFixture, "the cache stays within its bytes, and its size changes no result",
                 "[importers][threads]")
{
    Workspace roomy(std::size_t{1} << 30);
    const std::string whole = summaryIn(roomy);
    CHECK(whole == Holding{"aicpu-fallback"});
    const std::size_t limit = roomy.cachedBytes() / 3;
    Workspace tight(limit);
    CHECK(summaryIn(tight) == whole);

    const RunPtr run = tight.run(RunId{1});
    for (const RankPtr& rank : run->ranks) {
        CHECK(tight.figures(*run, *rank, progress)->total == rank->total);
        CHECK(tight.cachedBytes() <= limit);
    }
    CHECK(tight.cachedBytes() > 0);
    tight.close(run->id);
    CHECK(tight.cachedBytes() == 0);
    CHECK_THROWS_AS(tight.view(*run, 0, progress), Cancelled);
}

TEST_CASE_METHOD(WorkspaceFixture, "ranks that are read side by side give what they give one at a time",
                 "[importers][threads]")
{
    job.write("rank3_ascend_pt/ASCEND_PROFILER_OUTPUT/trace_view.json", "[{");
    job.write("rank6_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv", "no table");
    const auto summaryWith = [&](unsigned threads) {
        setThreadCount(threads);
        Workspace workspace(0);
        std::string summary = summaryIn(workspace);
        setThreadCount(0);
        return summary;
    };
    const std::string alone = summaryWith(1);
    CHECK(alone == Holding{"rank6_ascend_pt"});
    for (const unsigned threads : {2, 8})
        CHECK(summaryWith(threads) == alone);
}

TEST_CASE_METHOD(WorkspaceFixture, "one rank is read without the others", "[importers]")
{
    Workspace workspace(0);
    const RunId id = openIn(workspace)->id;
    CHECK(workspace.findRank(id, 5, std::nullopt, progress)->device.rank == 5);
    CHECK(workspace.run(id)->unreadRanks.size() == 6);
    CHECK_FALSE(workspace.findRank(id, 8, std::nullopt, progress));
}

TEST_CASE_METHOD(WorkspaceFixture, "options and attachments that come while ranks are read are kept",
                 "[importers][threads]")
{
    const Scratch logs(Files{{"train.log", "step 1 time: 0.2\nstep 2 time: 0.2\n"}});
    Workspace workspace(0);
    const RunPtr first = openIn(workspace);
    std::future<RunPtr> reading =
        std::async(std::launch::async, [&] { return workspace.readAllRanks(first->id, progress); });
    std::future<ViewPtr> viewing =
        std::async(std::launch::async, [&] { return workspace.view(*first, 0, progress); });
    workspace.attach(first->id, findOnlyRun(logs / "train.log"), progress);
    workspace.setOptions(first->id, {.batchSize = 32}, progress);
    CHECK(reading.get()->id == first->id);
    CHECK(viewing.get()->ops().size() == 15);

    const RunPtr run = workspace.run(first->id);
    CHECK(run->ranks.size() == 8);
    CHECK(run->options.batchSize == 32);
    CHECK(run->logFigures->times.typical == 200'000'000);
}

TEST_CASE_METHOD(WorkspaceFixture, "a rank that has changed since it was summarised is refused", "[importers]")
{
    Workspace workspace(0);
    const RunPtr run = workspace.readAllRanks(openIn(workspace)->id, progress);
    job.write("rank3_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv",
              "Name,Start Time(us),Duration(us)\nAdd,1,2\n");
    CHECK_THROWS_AS(workspace.view(*run, 3, progress), InputError);
}

TEST_CASE("the lines around a message are found in an archive", "[importers]")
{
    const Scratch folder;
    const std::string zip = folder.write(
        "run.zip", archiveOf("a.zip", {{"train.log", "step 1 time: 1\nbefore\nEZ9999: Inner Error!\n"}}));
    Workspace workspace(0);
    Progress progress;
    const RunPtr run = workspace.open(findOnlyRun(zip), {}, progress);
    CHECK(run->log->path == folder / "run.zip/train.log");
    CHECK(workspace.linesAround(*run, run->log->messages.at(0)).at(1) == LogLines::value_type(2, "before"));
}

TEST_CASE("a report of a saved job against itself has every rank", "[importers]")
{
    const Scratch job(torchNpuJob(40));
    const Scratch out;
    const std::string saved = out / "job.npuscope";
    REQUIRE(runCommand({"convert", job.path(), "-o", saved}).status == 0);
    REQUIRE(runCommand({"report", saved, saved, "-o", out / "r.html"}).status == 0);
    CHECK(contentOf(out / "r.html") == Holding{"rank 39, device 0"});
}

TEST_CASE("a preview has the table's ops at once, and ends as the run that would have been opened",
          "[importers][threads]")
{
    const Scratch job(torchNpuJob(2));
    Progress progress;
    Workspace workspace(0);
    CHECK_FALSE(workspace.openWithPreview(findOnlyRun(job.path()), 1 << 30, progress)->isPreview());
    const RunPtr preview = workspace.openWithPreview(findOnlyRun(job.path()), 0, progress);
    REQUIRE(preview->isPreview());
    CHECK(preview->complete());
    CHECK(workspace.view(*preview, 0, progress)->ops().size() == 15);
    CHECK(workspace.view(*preview, 0, progress)->capture->tracks.empty());

    std::future<RunPtr> ending =
        std::async(std::launch::async, [&] { return workspace.endPreview(preview->id, progress); });
    RunOptions options = preview->options;
    options.batchSize = 8;
    workspace.setOptions(preview->id, options, progress);
    ending.get();
    const RunPtr run = workspace.setOptions(preview->id, options, progress);
    CHECK_FALSE(run->isPreview());
    CHECK(run->options.batchSize == 8);
    CHECK(workspace.view(*run, 0, progress)->ops().frameworkOp.recorded());
    CHECK(workspace.readAllRanks(run->id, progress)->ranks.size() == 2);
}

TEST_CASE("a long database gives the same run on one thread and on several", "[importers][threads]")
{
    const Scratch folder(Files{{"a.db", databaseOf(R"(
        create table STRING_IDS(id, value); insert into STRING_IDS values (1,'mm'), (2,'AI_CORE');
        create table TASK as with recursive n(i) as (select 1 union all select i + 1 from n where i < 20000)
            select cast(i * 10 as text) as startNs, i * 10 + 1.0 + i % 7 as endNs, 1 as globalTaskId from n;
        create table COMPUTE_TASK_INFO(name, opType, globalTaskId, taskType); insert into COMPUTE_TASK_INFO values (1,1,1,2);)")}});
    setThreadCount(1);
    const Lines alone = opLines(openRun(folder.path()));
    setThreadCount(4);
    const Lines together = opLines(openRun(folder.path()));
    setThreadCount(0);
    REQUIRE(alone.size() == 20'000);
    CHECK(alone.back() == "mm ai_core 199990+2");
    CHECK(alone == together);
}

TEST_CASE("a followed log that is restarted or deleted is marked until it has steps again", "[importers]")
{
    const Scratch folder(Files{{"train.log", "step 1 time: 0.2\nstep 2 time: 0.2\n"}});
    Workspace workspace(0);
    Progress progress;
    const RunId id = workspace.open(findOnlyRun(folder / "train.log"), {}, progress)->id;
    const std::optional<std::string> start = GENERATE(std::optional<std::string>(), "", "starting\n");
    std::filesystem::remove(folder / "train.log");
    if (start)
        folder.write("train.log", *start);
    const RunPtr stale = workspace.followLogs(id, progress);
    REQUIRE(stale->problems().size() == 1);
    CHECK(stale->problems().front().detail == Holding{"The earlier figures stay"});
    CHECK(workspace.followLogs(id, progress) == stale);

    folder.write("train.log", "step 1 time: 0.5\nstep 2 time: 0.5\nstep 3 time: 0.5\n");
    const RunPtr fresh = workspace.followLogs(id, progress);
    CHECK(fresh->problems().empty());
    CHECK(fresh->logFigures->times.typical == 500'000'000);
}

} // namespace npuscope::test
