#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"
#include "support/small_demo.h"

namespace npuscope::test {

TEST_CASE("no file of a capture is replaced, but an earlier export is", "[app]")
{
    Files files = torchNpuFiles(0);
    const std::string statistics = "rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/op_statistic.csv";
    files[statistics] = "OP Type,Count,Total Time(us)\n";
    const Scratch job(files);
    for (const auto& [name, content] : files) {
        CHECK(runCommand({"hotspots", job.path(), "-o", job / name}).status == 3);
        CHECK(contentOf(job / name) == content);
    }
    CHECK(runCommand({"hotspots", job / "rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv", "-o",
                      job / statistics})
              .status == 3);
    for (const std::string name : {"h.csv", "h.csv", "h.json", "h.json", "h.txt", "h.txt"})
        CHECK(runCommand({"hotspots", job.path(), "-o", job / ("rank0_ascend_pt/" + name)}).status == 0);
}

TEST_CASE("a saved run is replaced only by a saved run", "[app]")
{
    const Scratch out;
    const std::string saved = out / "kept.npuscope";
    REQUIRE(runCommand({"convert", smallDemoRun("fixed"), "-o", saved}).status == 0);
    const std::string content = contentOf(saved);
    CHECK(runCommand({"hotspots", smallDemoRun("slow"), "-o", saved}).err == Holding{"this is a saved run"});
    CHECK((contentOf(saved) == content));
    CHECK(runCommand({"convert", smallDemoRun("slow"), "-o", saved}).status == 0);
    CHECK((contentOf(saved) != content));
}

TEST_CASE("a read-only file stays, and - is standard output", "[app]")
{
    const Scratch out(Files{{"kept.csv", "old"}});
    std::filesystem::permissions(out / "kept.csv", std::filesystem::perms::owner_read);
    CHECK(runCommand({"hotspots", smallDemoRun("fixed"), "-o", out / "kept.csv"}).err == Holding{"read-only"});
    CHECK(contentOf(out / "kept.csv") == "old");
    CHECK(runCommand({"steps", smallDemoRun("fixed"), "-o", "-"}).out ==
          runCommand({"steps", smallDemoRun("fixed")}).out);
    CHECK_FALSE(std::filesystem::exists("-"));
}

TEST_CASE("convert writes only the device that was asked for", "[app]")
{
    const Scratch folder(Files{{"ops.csv", "Device_id,Name,Start Time(us),Duration(us)\n0,a,1,2\n1,b,1,3\n"}});
    const Scratch out;
    for (const std::string name : {"one.npuscope", "one.json"}) {
        REQUIRE(runCommand({"convert", folder.path(), "--device", "1", "-o", out / name}).status == 0);
        CHECK(jsonOf({"summary", out / name})["devices"] ==
              jsonOf({"summary", folder.path(), "--device", "1"})["devices"]);
    }
    REQUIRE(runCommand({"convert", folder.path(), "--device", "1", "-o", out / "one.sqlite"}).status == 0);
    CHECK(query(out / "one.sqlite", "SELECT name FROM ops") == Lines{"b"});
}

TEST_CASE("no profile or log is replaced, though it was not opened", "[app]")
{
    Files files = torchNpuFiles(0);
    files.insert({{"trace.json", gpuRank(0)},
                  {"packed.json", gzipped(gpuRank(0))},
                  {"ops.csv", "\xef\xbb\xbfName,Start Time(us),Duration(us)\na,1,2\n"},
                  {"nsight.csv", "Time (%),Total Time (ns),Instances,Avg (ns),Name\n100,50,2,25,gemm\n"},
                  {"nsight.sqlite", databaseOf("CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL(start)")},
                  {"job.zip", archiveOf("a.zip", {{"a.json", gpuRank(0)}})},
                  {"train.txt", "step 1 time: 0.25\nstep 2 time: 0.25\n"}});
    const Scratch others(files);
    const Scratch opened(Files{{"base.json", gpuRank(0)}});
    for (const auto& [name, content] : files) {
        CAPTURE(name);
        CHECK(runCommand({"hotspots", opened.path(), "-o", others / name}).err == Holding{"stays as it is"});
        CHECK(contentOf(others / name) == content);
    }
    for (const char* name : {"trace.json", "nsight.sqlite"})
        CHECK(runCommand({"convert", opened.path(), "-o", others / name}).status == 3);
}

TEST_CASE("each command replaces its own earlier output", "[app]")
{
    Files files = torchNpuFiles(0);
    files["train.log"] =
        "step 1 loss: 2 time: 0.25\nstep 2 loss: 1 time: 0.25\nRuntimeError: ACL error 507011\n";
    const Scratch job(files);
    const Scratch out(Files{{"notes.txt", "to do\n"}});
    for (const Lines& call : std::vector<Lines>{{"summary", "notes.txt"},
                                                {"summary", "s.log"},
                                                {"diagnose", "d.txt"},
                                                {"steps", "s.csv"},
                                                {"report", "report"},
                                                {"convert", "a.json"},
                                                {"convert", "a.db"},
                                                {"convert", "a.npuscope"}}) {
        CAPTURE(call);
        for (int turn = 0; turn < 2; ++turn)
            CHECK(runCommand({call[0], job.path(), "-o", out / call[1]}).status == 0);
    }
}

TEST_CASE("a job opens as before with its own copies in its folder", "[app]")
{
    const Scratch job(torchNpuJob(2));
    const nlohmann::json before = jsonOf({"summary", job.path()});
    for (const char* name : {"run.npuscope", "run.json", "run.sqlite", "run.npuscope"})
        REQUIRE(runCommand({"convert", job.path(), "-o", job / name}).status == 0);
    CHECK(jsonOf({"summary", job.path()}) == before);

    const Scratch other(Files{{"gpu.json", gpuRank(0)}});
    REQUIRE(runCommand({"convert", job.path(), "-o", other / "npu.npuscope"}).status == 0);
    CHECK(runCommand({"summary", other.path()}).err == Holding{"2 runs"});
}

} // namespace npuscope::test
