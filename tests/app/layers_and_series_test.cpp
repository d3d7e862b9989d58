#include "compare/comparison.h"
#include "compare/module_differences.h"
#include "present/model_tables.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/layered_trace.h"
#include "support/property.h"
#include "support/samples.h"
#include "support/small_demo.h"

#include <fmt/format.h>

#include <tuple>

namespace npuscope::test {

TEST_CASE("by module, a row tells the same work done slower from more work", "[app]")
{
    std::vector<LayerCall> wrapped = twoBlocks(150);
    for (LayerCall& call : wrapped)
        call.modules.insert(call.modules.begin(), "DistributedDataParallel_0");
    const Scratch folder({{"base.json", layeredTrace(twoBlocks(100))},
                          {"slower.json", layeredTrace(wrapped)},
                          {"more.json", layeredTrace(twoBlocks(200, 2048))}});
    const nlohmann::json slower =
        jsonOf({"compare", folder / "base.json", folder / "slower.json", "--by", "module"})["ops"][0];
    CHECK(std::tuple(slower["name"], slower["delta_ns"], slower["work_ratio"], slower["new_count"]) ==
          std::tuple("Linear", 100'000, 1.0, 2.0));
    CHECK(slower["base_peak_share"].get<double>() == Approx(1.5 * slower["new_peak_share"].get<double>()));
    const nlohmann::json more =
        jsonOf({"compare", folder / "base.json", folder / "more.json", "--by", "module"})["ops"][0];
    CHECK(std::pair(more["work_ratio"], more["changes"]) ==
          std::pair<nlohmann::json, nlohmann::json>(2.0, nlohmann::json::array({"work"})));

    const ModuleDifferences layers =
        compareModules(*defaultWindow(openRun(folder / "base.json").firstView()->figures),
                       *defaultWindow(openRun(folder / "slower.json").firstView()->figures));
    CHECK(textsOf(pathOfNode(layers.tree, layers.worstNode().value())) == Lines{"Net", "Block", "Linear"});
    CHECK(layers.tree.nodes.size() == 5);

    const Scratch plain(torchNpuFiles(0));
    CHECK(runCommand({"compare", folder / "base.json", plain.path(), "--by", "module"}).status == 2);
}

TEST_CASE("differences by module sum to the difference of op time, and budget lines to that of the step",
          "[app]")
{
    const auto anyModel = [] {
        std::vector<LayerCall> calls(anyBetween(1, 25));
        for (LayerCall& call : calls) {
            call = {{},
                    "aten::mm",
                    *rc::gen::element<std::string>("gemm", "copy", "ncclDevKernel_AllReduce"),
                    anyBetween(1, 2500),
                    anyBetween(0, 1) * 512};
            for (int depth = anyBetween(0, 4); depth > 0; --depth)
                call.modules.push_back(fmt::format("Layer{}_{}", anyBetween(0, 4), anyBetween(0, 2)));
        }
        calls.push_back({{"Net_0"}, "aten::add", "add", 5});
        return *defaultWindow(openFiles({{"a.json", layeredTrace(calls)}}).firstView()->figures);
    };
    CHECK(holdsInFewCases(40, [&] {
        const CompareWindow base = anyModel();
        const CompareWindow other = anyModel();
        const auto sumOfDeltas = [](const auto& rows) {
            return std::transform_reduce(rows.begin(), rows.end(), Nanos{0}, std::plus(),
                                         [](const auto& row) { return row.delta(); });
        };
        const auto opTimeOf = [](const CompareWindow& window) {
            Nanos time = 0;
            for (const Row row : allRows(window.figures->device->ops.size()))
                time += window.ranges.front().overlapWith(window.figures->device->ops.range(row));
            return time;
        };
        const Nanos expected = opTimeOf(other) - opTimeOf(base);
        RC_ASSERT(sumOfDeltas(compareOps(base, other, Matching::Module).rows) == expected);
        const ModuleDifferences layers = compareModules(base, other);
        RC_ASSERT(layers.whole.front().delta() == expected);
        for (std::size_t node = 0; node < layers.whole.size(); ++node)
            RC_ASSERT(std::reduce(layers.ownDeltas.begin() + node,
                                  layers.ownDeltas.begin() + layers.tree.nodes[node].end) ==
                      layers.whole[node].delta());
        const Comparison comparison = compareWindows(base, other);
        RC_ASSERT(sumOfDeltas(comparison.budgetCauses) == comparison.delta());
    }));
}

TEST_CASE("runs with different work offer their shared part, and neither is called faster in it", "[app]")
{
    const Scratch folder({{"infer.json", layeredTrace(twoBlocks(100, 0))},
                          {"train.json", layeredTrace(twoBlocks(150, 0, true))}});
    const nlohmann::json whole = jsonOf({"compare", folder / "infer.json", folder / "train.json"});
    CHECK(whole["shared_part"]["new"]["range"] == "forward");
    const std::string text = runCommand({"compare", folder / "infer.json", folder / "train.json"}).out;
    CHECK(text.find("layer_norm_kernel") < text.find("backward_kernel"));
    const nlohmann::json part = jsonOf({"compare", folder / "infer.json", folder / "train.json", "--shared"});
    CHECK(part["verdict"] == "uncertain");
    CHECK(part["summary"].get<std::string>() == Holding{"290 µs in infer.json and 390 µs in train.json"});
    CHECK(runCommand({"compare", folder / "infer.json", folder / "infer.json", "--shared"}).status == 2);
}

TEST_CASE("a series sets profiles and logs against its first run", "[app]")
{
    std::string log;
    for (int step = 1; step < 9; ++step)
        log += fmt::format("step {} loss 0.5 174.2 ms/step\n", step);
    const Scratch folder(Files{{"train.log", log}});
    const nlohmann::json series = jsonOf(
        {"series", smallDemoRun("gpu"), smallDemoRun("slow"), folder / "train.log", smallDemoRun("fixed")});
    CHECK(series["runs"][1]["ratio"].get<double>() ==
          Approx(series["runs"][1]["typical_step_ns"].get<double>() /
                 series["runs"][0]["typical_step_ns"].get<double>())
              .epsilon(0.001));
    CHECK(series["runs"][1]["ratio"].get<double>() == Approx(6.6).margin(0.2));
    CHECK(series["runs"][2]["typical_step_ns"] == 174'200'000);
    CHECK_FALSE(series["runs"][2].contains("budget_ns"));
    CHECK(series["runs"][3]["verdict"] == "faster");
    Nanos budget = 0;
    for (const nlohmann::json& line : series["runs"][1]["budget_ns"])
        budget += line.get<Nanos>();
    CHECK(series["runs"][1]["typical_step_ns"] == budget);

    const nlohmann::json pair = jsonOf({"compare", smallDemoRun("gpu"), smallDemoRun("slow")})["ops"][0];
    const nlohmann::json& op = series["ops"][0];
    CHECK(std::tuple(op["name"], op["time_ns"][0], op["time_ns"][1], op["time_ns"][2]) ==
          std::tuple(pair["name"], pair["base_ns"], pair["new_ns"], nullptr));
    CHECK(
        runCommand({"series", smallDemoRun("slow"), smallDemoRun("fixed"), "--name", "a", "--name", "b"}).out ==
        Holding{"largest cause: Data movement on AI CPU"});
    CHECK(runCommand({"series", smallDemoRun("slow"), smallDemoRun("fixed"), "--name", "a"}).status == 2);
}

TEST_CASE("the forward pass is what the two AlexNets share", "[corpus]")
{
    if (!hasCorpus())
        return;
    const nlohmann::json part = jsonOf(
        {"compare", corpusCase("pair-alexnet") + "/gpu", corpusCase("pair-alexnet") + "/npu", "--shared"});
    CHECK(std::tuple(part["base"]["window_ns"], part["new"]["range"], part["verdict"], part["matched_share"]) ==
          std::tuple(36'356'000, "DistributedDataParallel.forward", "uncertain", 1.0));
}

TEST_CASE("hundreds of overlapping kernels share the time to the nanosecond", "[app]")
{
    std::vector<std::string> kernels;
    kernels.reserve(300);
    for (int index = 0; index < 300; ++index)
        kernels.push_back(slice("kernel", index % 3 == 0 ? "gemm" : "relu", 0, index, 10, 1.201));
    const Scratch folder(Files{{"a.json", eventArray(kernels)}});
    const nlohmann::json causes = jsonOf({"compare", folder.path(), folder.path()})["causes"];
    REQUIRE(causes.size() == 2);
    CHECK(causes[0]["base_ns"] == 401);
    CHECK(causes[1]["base_ns"] == 800);
}

} // namespace npuscope::test
