#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"
#include "support/small_demo.h"

namespace npuscope::test {
namespace {

using Deltas = std::map<std::string, Nanos>;

Deltas valuesOf(const nlohmann::json& rows, const std::string& key)
{
    Deltas values;
    for (const nlohmann::json& entry : rows) {
        if (entry[key] != 0)
            values[entry["name"]] = entry[key];
    }
    return values;
}

Lines leadingOps(const nlohmann::json& comparison, const std::string& detail)
{
    Lines lines;
    for (const std::size_t index : {0, 1, 2})
        lines.push_back(comparison["ops"][index]["name"].get<std::string>() + " " +
                        comparison["ops"][index][detail].dump());
    return lines;
}

} // namespace

TEST_CASE("the demo's comparisons name the three op types", "[app][bulk]")
{
    const nlohmann::json fix = jsonOf({"compare", demoRun("slow"), demoRun("fixed")});
    CHECK(fix["verdict"] == "faster");
    CHECK(leadingOps(fix, "changes") ==
          Lines{R"(ConcatV2 ["moved"])", R"(StridedSlice ["moved"])", R"(TopK ["moved"])"});

    const nlohmann::json port = jsonOf({"compare", demoRun("gpu"), demoRun("slow")});
    CHECK(port["summary"] == "slow is 6.6× slower than gpu: 87.1 ms → 574 ms per step");
    CHECK(leadingOps(port, "new_unit") ==
          Lines{R"(ConcatV2 "ai_cpu")", R"(StridedSlice "ai_cpu")", R"(TopK "ai_cpu")"});
    CHECK(port["causes"][0]["name"] == "data_movement");
    CHECK(jsonOf({"compare", demoRun("gpu"), demoRun("slow"), "--by", "framework-op"})["matched_share"] > 0.98);

    const CommandResult mixed =
        runCommand({"compare", demoRun("slow"), demoRun("slow-mixed"), "--fail-above", "0"});
    CHECK(mixed.status == 0);
    CHECK(mixed.out == Holding{"no faster or slower"});
    CHECK(mixed.out == Holding{"float32 → float16"});
}

TEST_CASE("the gate fails only a run that is slower by more than it allows", "[app]")
{
    const auto statusOf = [](const std::string& base, const std::string& other, const std::string& percent) {
        return runCommand({"compare", smallDemoRun(base), smallDemoRun(other), "--fail-above", percent}).status;
    };
    CHECK(statusOf("fixed", "gpu", "5") == 1);
    CHECK(statusOf("fixed", "gpu", "20") == 0);
    CHECK(statusOf("gpu", "fixed", "5") == 0);
}

TEST_CASE("each side takes its own rank and window", "[app]")
{
    Files files = torchNpuFiles(0);
    files.merge(torchNpuFiles(1, 120));
    const Scratch folder(files);
    const std::string job = folder.path();
    const nlohmann::json ranks =
        jsonOf({"compare", job, job, "--new-rank", "1", "--base-rank", "0", "--new-window", "step:2"});
    CHECK(std::tuple(ranks["base"]["window"], ranks["new"]["window"], ranks["new"]["rank"]) ==
          std::tuple("typical", "step", 1));
    CHECK(valuesOf(ranks["causes"], "delta_ns") ==
          Deltas{{"communication_exposed", -120'000}, {"idle", 120'000}});
    const nlohmann::json ranges =
        jsonOf({"compare", job, job, "--base-window", "range:aten::item", "--new-window", "all"});
    CHECK(std::tuple(ranges["base"]["window_ns"], ranges["new"]["window_ns"]) ==
          std::tuple(160'000, 2'800'000));
    CHECK(runCommand({"compare", job, job, "--format", "csv"}).out ==
          Holding{"\r\ncause,conv,,,200000,200000,0,,,,,,,,,,\r\n"});
}

TEST_CASE("public captures compare to the nanosecond", "[corpus]")
{
    if (!hasCorpus())
        return;
    const std::string corpus = corpusCase("");
    const nlohmann::json alexnet = jsonOf({"compare", corpus + "pair-alexnet/gpu", corpus + "pair-alexnet/npu",
                                           "--base-window", "range:|measure|forward]"});
    CHECK(valuesOf(alexnet["causes"], "delta_ns") == Deltas{{"conv", -713'544},
                                                            {"matmul", -324'601},
                                                            {"reduce", 556'736},
                                                            {"elementwise", 1'934'130},
                                                            {"data_movement", 2'141'016},
                                                            {"communication_exposed", 101'963'203},
                                                            {"copies", -2'000},
                                                            {"idle", 14'074'860}});
    CHECK(valuesOf(alexnet["ops"], "base_ns") == Deltas{{"aten::conv2d", 3'177'000},
                                                        {"aten::linear", 1'324'000},
                                                        {"aten::relu_", 341'000},
                                                        {"aten::max_pool2d", 322'000},
                                                        {"aten::adaptive_avg_pool2d", 136'000},
                                                        {"aten::dropout", 17'000}});
    CHECK(valuesOf(alexnet["ops"], "new_ns")["aten::conv2d"] == 1'116'440);
    CHECK(alexnet["verdict"] == "uncertain");
    CHECK(alexnet["reasons"] == Lines{"Backward pass: no → yes", "Collectives: no → yes"});

    const nlohmann::json qwen = jsonOf({"compare", corpus + "kineto-qwen-h100", corpus + "kineto-qwen-mi300"});
    CHECK(valuesOf(qwen["causes"], "delta_ns") == Deltas{{"matmul", 2'787'495},
                                                         {"attention", 1'186'093},
                                                         {"reduce", -126'077},
                                                         {"elementwise", -3'261'454},
                                                         {"data_movement", -2'602'937},
                                                         {"copies", -144'655},
                                                         {"idle", 733'542}});
    CHECK(qwen["matched_by"] == "framework-op");

    const nlohmann::json wideDeep =
        jsonOf({"compare", corpus + "kineto-resnet50-v100-2021", corpus + "job-widedeep"});
    CHECK(std::tuple(wideDeep["new"]["steady_steps"], wideDeep["new"]["window_ns"]) ==
          std::tuple(14, 205'320'360));
    CHECK(runCommand({"compare", corpus + "prof-310b-op-slow", corpus + "prof-310b-op-fast"}).out ==
          Holding{"Compared per capture"});
}

TEST_CASE("a fault that only matters less in the new run is not said to be gone", "[app]")
{
    // Both compute in float32, which the AI CPU ops of the slow run put in the shade.
    const std::string gpu = smallDemoRun("gpu");
    REQUIRE(runCommand({"diagnose", gpu}).out == Holding{"run in float32"});
    CHECK_FALSE(contains(runCommand({"compare", gpu, smallDemoRun("slow")}).out, "No longer found: Matmul"));
}

} // namespace npuscope::test
