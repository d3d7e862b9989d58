#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"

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

TEST_CASE("a read-only file stays, and - is standard output", "[app]")
{
    const Scratch out(Files{{"kept.csv", "old"}});
    std::filesystem::permissions(out / "kept.csv", std::filesystem::perms::owner_read);
    CHECK(runCommand({"hotspots", demoRun("fixed"), "-o", out / "kept.csv"}).err == Holding{"read-only"});
    CHECK(contentOf(out / "kept.csv") == "old");
    CHECK(runCommand({"steps", demoRun("fixed"), "-o", "-"}).out ==
          runCommand({"steps", demoRun("fixed")}).out);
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

} // namespace npuscope::test
