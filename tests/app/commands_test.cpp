#include "base/strings.h"
#include "io/folder.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"
#include "support/small_demo.h"

#include <tuple>

namespace npuscope::test {

using nlohmann::json;

TEST_CASE("summary gives each device's figures under the documented keys", "[app]")
{
    Files files = torchNpuFiles(1, 50);
    files.merge(torchNpuFiles(0));
    const Scratch folder(files);
    const json summary = jsonOf({"summary", folder.path()});
    CHECK(std::tuple(summary["schema"], summary["complete"], summary["problems"], summary["devices"].size()) ==
          std::tuple(1, true, json::array(), 2U));
    const json& device = summary["devices"][0];
    for (const auto& [key, value] : {std::pair("rank", 0),
                                     {"op_count", 15},
                                     {"op_time_ns", 1'590'000},
                                     {"span_ns", 2'800'000},
                                     {"busy_ns", 1'590'000},
                                     {"typical_step_ns", 1'000'000},
                                     {"peak_memory_bytes", 3 << 20}})
        CHECK(device.at(key) == value);
    CHECK(device["units"]["ai_cpu"] == json{{"count", 3}, {"time_ns", 300'000}});
    CHECK(device["top_types"][0] == json{{"type", "Conv2D"}, {"count", 3}, {"time_ns", 600'000}});
    CHECK(device["step_breakdown_ns"][2] ==
          json{{"computing", 330'000}, {"communication_exposed", 200'000}, {"free", 470'000}});
    CHECK(device["peaks"]["count"] == 9);
    CHECK_FALSE(device.contains("name"));
    CHECK(jsonOf({"summary", folder.path(), "--rank", "1"})["devices"][0]["op_time_ns"] == 1'440'000);
    CHECK(runCommand({"summary", folder.path()}).out ==
          Holding{"A step takes 1.00 ms, and 313 µs of it is idle time with no recorded cause"});
}

TEST_CASE("hotspots groups, filters and cuts as asked", "[app]")
{
    const Scratch folder(torchNpuFiles(0));
    const auto rowsOf = [&](Lines options) {
        options.insert(options.begin(), {"hotspots", folder.path()});
        return jsonOf(options)["rows"];
    };
    CHECK(rowsOf({}).size() == 5);
    CHECK(rowsOf({"--top", "2"}).size() == 2);
    CHECK(rowsOf({"--unit", "ai_cpu", "--by", "name"})[0]["name"] == "Cast3");
    CHECK(rowsOf({"--by", "shape"})[0]["name"] == "Conv2D [8,1,32,32,16;9,1,16,16]");
    CHECK(rowsOf({"--by", "unit"})[0]["time_ns"] == 690'000);
    CHECK(rowsOf({"--by", "family"})[0]["name"] == "communication");
    CHECK(rowsOf({"--by", "framework-op"})[0]["time_ns"] == 660'000);
    CHECK(rowsOf({})[0]["per_step_ns"] == 200'000);
    CHECK(rowsOf({"--step", "2"})[0]["count"] == 1);
}

TEST_CASE("the hotspot CSV has one header with units, no total, and adds up", "[app]")
{
    const Scratch folder;
    REQUIRE(runCommand({"hotspots", smallDemoRun("slow"), "-o", folder / "hot.csv"}).status == 0);
    const std::string csv = contentOf(folder / "hot.csv");
    const std::vector<std::string_view> lines = split(trimmed(csv), '\n');
    CHECK(lines[0].starts_with("\xef\xbb\xbfName,Unit,Count,Total time (ns),Share (fraction),"));
    Nanos sum = 0;
    for (const std::string_view line : std::span(lines).subspan(1))
        sum += std::stoll(std::string(split(line, ',')[3]));
    CHECK(jsonOf({"summary", smallDemoRun("slow")})["devices"][0]["op_time_ns"] == sum);
}

TEST_CASE("steps lists warm-up, coverage and parts that add up", "[app]")
{
    const json steps = jsonOf({"steps", smallDemoRun("slow")})["steps"];
    REQUIRE(steps.size() == 50);
    CHECK(std::tuple(steps[1]["warmup"], steps[2]["warmup"], steps[2]["covered"], steps[2]["inferred"],
                     steps[2]["number"]) == std::tuple(true, false, true, false, 3));
    for (const std::string key : {"parts_ns", "phases_ns"})
        CHECK(std::accumulate(steps[7][key].begin(), steps[7][key].end(), Nanos{0},
                              [](Nanos sum, const json& part) { return sum + part.get<Nanos>(); }) ==
              steps[7]["time_ns"]);
}

TEST_CASE("names stay text in every output", "[app]")
{
    const Scratch folder;
    const std::string table = folder.write(
        "t.csv", "Name,Type,Start "
                 "Time(us),Duration(us)\na,=1+1,1,4\nb,<b>a|b</b>,5,3\nc,\x1b[31m,9,2\nd,\"x,\"\"y\",12,1\n");
    const std::string csv = runCommand({"hotspots", table, "--format", "csv"}).out;
    CHECK(csv == Holding{"\r\n'=1+1,"});
    CHECK(csv == Holding{"\r\n\"x,\"\"y\","});
    CHECK(runCommand({"compare", table, table, "--format", "md"}).out == Holding{R"(| \<b\>a\|b\</b\> |)"});
    for (const Lines& command : {Lines{"hotspots", table},
                                 {"summary", table},
                                 {"compare", table, table},
                                 {"summary", table, "--format", "json"},
                                 {"summary", "\x1b[31m"}}) {
        const CommandResult result = runCommand(command);
        CHECK(result.out + result.err == Holding{"[31m"});
        CHECK_FALSE(contains(result.out + result.err, "\x1b"));
    }
}

TEST_CASE("wrong usage exits 2 and says what would be right", "[app]")
{
    const std::string run = smallDemoRun("fixed");
    for (const auto& [command, text] : std::vector<std::pair<Lines, std::string>>{
             {{"summary"}, "path is required"},
             {{"hotspots", run, "--by", "colour"}, "framework-op"},
             {{"summary", run, "--format", "csv"}, "text, json"},
             {{"summary", run, "-o", "a.xlsx"}, "cannot write xlsx"},
             {{"hotspots", run, "--step", "99"}, "1 to 50"},
             {{"steps", run, "--rank", "3"}, "no rank 3"},
             {{"summary", smallDemoRun("")}, smallDemoRun("slow")},
             {{"screenshot", run, "-o", "a.png", "--size", "9"}, "WIDTHxHEIGHT"},
             {{"compare", run, run, "--new-window", "soon"}, "step:N"},
             {{"compare", run, run, "--fail-above", "nan"}, "percent"}}) {
        const CommandResult result = runCommand(command);
        CHECK(std::pair(result.status, result.out) == std::pair<int, std::string>(2, ""));
        CHECK(result.err == Holding{text});
    }
    CHECK(runCommand({"hotspots", "--help"}).out == Holding{"Example: npuscope hotspots"});
    CHECK(runCommand({"--version"}).out.starts_with("npuscope 0."));
}

TEST_CASE("unreadable input and unwritable output exit 3, and lose nothing", "[app]")
{
    const std::string content = "Name,Start Time(us),Duration(us)\na,1,2\n";
    const Scratch folder({{"ops.csv", content}, {"kept.csv", "kept"}, {"demo/slow/mine", "mine"}});
    for (const auto& [command, text] : std::vector<std::pair<Lines, std::string>>{
             {{"hotspots", folder / "gone", "-o", folder / "kept.csv"}, folder / "gone"},
             {{folder / "gone"}, "npuscope reads"},
             {{"hotspots", folder / "ops.csv", "-o", folder / "no/where.csv"}, "cannot be written"},
             {{"hotspots", folder / "ops.csv", "-o", folder / "./ops.csv"}, "own files"},
             {{"demo", "-o", folder / "demo"}, "not the demo's"}}) {
        const CommandResult result = runCommand(command);
        CHECK(result.status == 3);
        CHECK(result.err == Holding{text});
    }
    CHECK(contentOf(folder / "ops.csv") + contentOf(folder / "kept.csv") == content + "kept");
    CHECK(listFolder(folder.path()).files.size() == 2);
}

TEST_CASE("the demo's runs are labelled synthetic and take their stated times", "[app][bulk]")
{
    for (const auto& [name, format, ms] : {std::tuple("slow", "ascend-job", 574),
                                           {"slow-mixed", "ascend-job", 574},
                                           {"fixed", "ascend-job", 74},
                                           {"gpu", "tensorflow2", 87}}) {
        const json summary = jsonOf({"summary", demoRun(name)});
        const json& device = summary["devices"][0];
        CHECK(std::tuple(summary["synthetic"], summary["format"], summary["problems"].size(),
                         device["steps_ns"].size()) == std::tuple(true, format, 0U, 50U));
        CHECK(std::abs(device["typical_step_ns"].get<double>() / 1e6 / ms - 1) < 0.01);
    }
    Lines onAiCpu;
    const json hotspots = jsonOf({"hotspots", demoRun("slow"), "--unit", "ai_cpu"});
    for (const json& line : hotspots["rows"])
        onAiCpu.push_back(line["name"]);
    CHECK(onAiCpu == Lines{"ConcatV2", "StridedSlice", "TopK"});
}

} // namespace npuscope::test
