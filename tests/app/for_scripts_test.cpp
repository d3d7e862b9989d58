#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"

namespace npuscope::test {

TEST_CASE("standard input takes a saved run and an archive", "[app]")
{
    const Scratch job(torchNpuJob(2));
    const Scratch out;
    REQUIRE(runCommand({"convert", job.path(), "-o", out / "a.npuscope"}).status == 0);
    const nlohmann::json devices = jsonOf({"summary", job.path()})["devices"];
    for (const std::string& bytes : {contentOf(out / "a.npuscope"), archiveOf("a.zip", torchNpuJob(2)),
                                     archiveOf("a.tar.gz", torchNpuJob(2))})
        CHECK(nlohmann::json::parse(runPiped(bytes, {"summary", "-", "--format", "json"}).out)["devices"] ==
              devices);
    const CommandResult two = runPiped(
        archiveOf("a.zip", {{"a/t.json", tracedModel()}, {"b/t.json", tracedModel()}}), {"summary", "-"});
    CHECK(two.status == 2);
    CHECK(two.err == Holding{"holds 2 runs"});
}

TEST_CASE("--top bounds the tables of every format, and JSON names what it cut", "[app]")
{
    const Scratch job(torchNpuJob(3));
    const nlohmann::json summary = jsonOf({"summary", job.path(), "--top", "2"});
    CHECK(summary["devices"].size() == 2);
    CHECK(summary["devices"][0]["steps_ns"].size() == 2);
    CHECK(summary["truncated"].dump() == Holding{R"("devices[].steps_ns")"});
    CHECK_FALSE(jsonOf({"steps", job.path(), "--top", "3"}).contains("truncated"));
    CHECK(jsonOf({"query", job.path(), "SELECT * FROM ops", "--top", "4"})["truncated"] ==
          nlohmann::json{"rows"});
    const nlohmann::json comparison = jsonOf({"compare", job.path(), job.path(), "--top", "1"});
    CHECK(comparison["ops"].size() == 1);
    CHECK(comparison["causes"] == jsonOf({"compare", job.path(), job.path()})["causes"]);
    for (const char* command : {"steps", "ranks", "hotspots", "calls", "memory"}) {
        CAPTURE(command);
        CHECK(std::ranges::count(runCommand({command, job.path(), "--top", "2", "--format", "csv"}).out,
                                 '\n') == 3);
    }
}

TEST_CASE("--top keeps the largest nodes of a tree, in their order", "[app]")
{
    const Scratch folder(Files{{"a.json", tracedModel()}});
    const nlohmann::json tree = jsonOf({"tree", folder.path(), "--top", "3"});
    Lines names;
    for (const nlohmann::json& row : tree["rows"])
        names.push_back(row["name"]);
    // Linear_1 is the third row of the whole tree, and has less time than the all-reduce.
    REQUIRE(names.size() == 3);
    CHECK(Lines{names[0], names[1]} == Lines{"Net_0", "Linear_0"});
    CHECK(tree["rows"][2]["time_ns"] == 50'000);
    CHECK(runCommand({"tree", folder.path(), "--top", "3"}).out.find("Linear_1") == std::string::npos);
}

TEST_CASE("an op leads to its launch in SQL, and a slice to its parent, on each rank", "[app]")
{
    const Scratch job(torchNpuJob(2));
    const std::string sql =
        "SELECT d.rank, l.rank AS own, l.name, p.name AS caller, p.role, count(*) AS calls FROM ops JOIN "
        "devices d "
        "USING (device) JOIN slices l ON l.id = ops.launch JOIN slices p ON p.id = l.parent "
        "WHERE ops.type = 'Conv2D' GROUP BY 1, 2";
    const Lines expected{"0|0|aclnnConv|aten::conv2d|framework_op|3",
                         "1|1|aclnnConv|aten::conv2d|framework_op|3"};
    const Scratch out;
    REQUIRE(runCommand({"convert", job.path(), "-o", out / "a.sqlite"}).status == 0);
    CHECK(query(out / "a.sqlite", sql) == expected);
    CHECK(runCommand({"query", job.path(), sql, "--format", "csv"}).out ==
          Holding{"1,1,aclnnConv,aten::conv2d,framework_op,3"});
}

} // namespace npuscope::test
