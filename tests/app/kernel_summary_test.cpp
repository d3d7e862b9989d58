#include "base/strings.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/kernel_tests.h"
#include "support/samples.h"

namespace npuscope::test {
namespace {

nlohmann::json firstKernelOf(const std::string& path)
{
    return jsonOf({"summary", path}).at("devices").at(0).at("kernels").at(0);
}

bool isFigure(const nlohmann::json& figure, double expected)
{
    return figure.is_number() && std::abs(figure.get<double>() - expected) < 1e-9;
}

} // namespace

TEST_CASE("the counters of a kernel test are joined by core, and survive being saved", "[app]")
{
    const Scratch folder(mixedKernelFiles());
    const Scratch elsewhere;
    REQUIRE(runCommand({"convert", folder.path(), "-o", elsewhere / "a.npuscope"}).status == 0);
    nlohmann::json kernel = firstKernelOf(folder.path());
    CHECK(firstKernelOf(elsewhere / "a.npuscope") == kernel);
    CHECK(kernel["block_dim"] == 1);

    nlohmann::json& vector = kernel["core_kinds"][0];
    CHECK(vector["unit"] == "ai_vector");
    CHECK(vector["count"] == 2);
    CHECK(vector["mean_ns"] == 93'000);
    CHECK(vector["pipelines"]["load"]["busy_ns"] == 85'000);
    CHECK(isFigure(vector["pipelines"]["load"]["blocked_share"], 0.6));
    CHECK(isFigure(vector["ratios"]["l2_hit"]["mean"], 0.6));
    CHECK(isFigure(vector["ratios"]["l2_hit"]["min"], 0.2));
    CHECK(isFigure(vector["ratios"]["conflict"]["mean"], 0.2));
    CHECK(isFigure(vector["paths"]["gm_to_ub"]["gb_per_second"], 40));
    CHECK(vector["paths"]["gm_to_ub"]["bytes"] == 4000 * 1024);
    CHECK_FALSE(vector["paths"].contains("ub_to_gm"));
    // The second vector core wrote nothing, so its rate of 0 is no measurement.
    CHECK(isFigure(vector["ratios"]["l2_write_hit"]["mean"], 0.75));
    // Half of what the core read at 40 GB/s went to L1.
    CHECK(isFigure(kernel["core_kinds"][1]["paths"]["gm_to_l1"]["gb_per_second"], 20));
    CHECK(kernel["cores"][1]["core"] == "vector0");
    CHECK(isFigure(kernel["cores"][1]["ratios"]["l2_hit"], 0.2));
}

TEST_CASE("the summary and the reports of a kernel test say what limits it, and nothing of steps", "[app]")
{
    const Scratch folder(mixedKernelFiles());
    const Scratch elsewhere;
    REQUIRE(runCommand({"report", folder.path(), "-o", elsewhere / "a.html"}).status == 0);
    for (const std::string& text :
         {runCommand({"summary", folder.path()}).out, contentOf(elsewhere / "a.html")}) {
        CHECK(text == Holding{"softmax takes 100 µs. The busiest pipeline is Load (MTE2), at 85 %"});
        CHECK(text == Holding{"Loading from GM sets the pace"});
        CHECK(text == Holding{"Bank group conflicts block the vector unit in 16 %"});
        CHECK(text == Holding{"800 MHz, below its rated 1800 MHz"});
        CHECK(text == Holding{"40.00 GB/s"});
        CHECK_FALSE(contains(text, "Bank conflicts block"));
        CHECK_FALSE(contains(text, "steps"));
    }
}

TEST_CASE("a kernel test on a board is not told that a spreadsheet lost its times", "[app]")
{
    const Scratch folder(mixedKernelFiles());
    CHECK(runCommand({"hotspots", folder.path(), "--idle"}).err == Holding{"msprof op simulator"});
}

TEST_CASE("the advice on a kernel agrees with its busiest pipeline, and needs all pipelines and blocks",
          "[app]")
{
    const auto summaryOf = [](const std::string& table, const std::string& titles, const std::string& cells) {
        const Scratch folder(Files{
            {"k/OpBasicInfo.csv",
             "Op Name,Op Type,Task Duration(us),Block Dim,Device Id,\nMatMulCustom,cube,100,2,0,\n"},
            {"k/" + table, "block_id,sub_block_id,aic_time(us)," + titles + ",\n0,cube0,90," + cells + ",\n"}});
        return runCommand({"summary", folder.path()}).out;
    };
    const std::string pipes = "aic_cube_ratio,aic_scalar_ratio,aic_mte1_ratio,aic_mte2_ratio";
    const std::string moving = summaryOf("PipeUtilization.csv", pipes, "0.3,0.1,0.97,0.5");
    CHECK(moving == Holding{"(MTE1) sets the pace"});
    CHECK(moving == Holding{"cover 1 of 2 blocks"});
    CHECK(summaryOf("PipeUtilization.csv", pipes, "0.6,0.1,0.1,0.5") == Holding{"No pipeline is busy enough"});
    const std::string partial = summaryOf("ArithmeticUtilization.csv", "aic_cube_ratio", "0.45");
    CHECK(partial == Holding{"Not all pipelines were recorded"});
    CHECK_FALSE(contains(partial, "busiest"));
}

TEST_CASE("the tables of a 310P have one row for all cores", "[app]")
{
    const Scratch folder(
        {{"OpBasicInfo.csv", "Op Name,Op Type,Task Duration(us),Block Dim,Device Id\nadd,AiCore,12,8,0\n"},
         {"L2Cache.csv", "aic_l2_cache_hit_rate(%),\n45,\n"},
         {"Memory.csv", "aic_time(us),aic_gm_to_ub_bw(GB/s),aic_l1_write_bw(GB/s),\n10,7.5,0,\n"},
         {"PipeUtilization.csv",
          "aic_time(us),aic_mte2_ratio,aic_vec_time(us),aic_vec_ratio,\n10,0.1,3,0.3,\n"}});
    CHECK(jsonOf({"summary", folder.path()})["problems"].empty());
    nlohmann::json kernel = firstKernelOf(folder.path());
    CHECK_FALSE(kernel.contains("cores"));
    nlohmann::json& all = kernel["core_kinds"][0];
    CHECK_FALSE(all.contains("count"));
    CHECK(all["pipelines"]["vector"]["busy_ns"] == 3000);
    CHECK(isFigure(all["ratios"]["l2_hit"]["mean"], 0.45));
    CHECK(isFigure(all["paths"]["gm_to_ub"]["gb_per_second"], 7.5));
    const std::string text = runCommand({"summary", folder.path()}).out;
    CHECK(text == Holding{"all cores together"});
    CHECK(text == Holding{"No pipeline is busy enough to be the only limit"});
}

TEST_CASE("kernels are listed by their time, each with its longest launch", "[app]")
{
    const auto info = [](const std::string& row) { return "Op Name,Op Type,Task Duration(us)\n" + row + "\n"; };
    const Scratch folder({{"OPPROF_1/a/0/OpBasicInfo.csv", info("a,vector,35")},
                          {"OPPROF_1/b/0/OpBasicInfo.csv", info("b,cube,10")},
                          {"OPPROF_1/b/1/OpBasicInfo.csv", info("b,cube,30")}});
    CHECK(
        firstKernelOf(folder.path()) ==
        nlohmann::json{
            {"name", "b"}, {"unit", "ai_core"}, {"launches", 2}, {"time_ns", 40'000}, {"duration_ns", 30'000}});
    const std::string text = runCommand({"summary", folder.path()}).out;
    CHECK(text == Holding{"the longest of 2 launches, whose mean is 20.0 µs"});
    CHECK(text == Holding{"a takes 35.0 µs"});
    CHECK(text == Holding{"Not all pipelines were recorded"});
}

TEST_CASE("in a simulation a pipeline is busy while it has an instruction that does not only wait", "[app]")
{
    const std::string trace = R"({"profilingType":"op","traceEvents":)" +
                              eventArray({processName(30, "VECTOR"), processName(60, "MTE2"),
                                          slice("", "MOV", 60, 1, 1, 6), slice("", "WAIT_FLAG", 30, 1, 1, 6),
                                          slice("", "VADD", 30, 1, 7, 3), slice("", "VADD", 30, 2, 8, 3)}) +
                              "}";
    const Scratch folder(Files{{"simulator/core0.veccore0/trace.json", trace}});
    nlohmann::json pipelines = firstKernelOf(folder.path())["core_kinds"][0]["pipelines"];
    CHECK(pipelines["vector"]["busy_ns"] == 4000);
    CHECK(isFigure(pipelines["load"]["busy_share"], 0.6));
}

} // namespace npuscope::test
