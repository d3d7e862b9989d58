#include "base/pattern.h"
#include "base/strings.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/layered_trace.h"

#include <fmt/format.h>

namespace npuscope::test {
namespace {

/// An op table of three steps, each of `depth` layers. Times are in µs: a layer's norms take 10 each, its
/// attention 110 and its MLP 200, all times `scale`. `slowMlp` is added to the activation of layer 2.
std::string layerTable(int depth, int scale = 1, int slowMlp = 0, std::string_view activation = "Gelu")
{
    std::string table = "Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us)\n";
    int now = 1000;
    for (int step = 1; step <= 3; ++step) {
        const auto add = [&](std::string_view type, int time) {
            table += fmt::format("{0},{1},{1},AI_CORE,{2},{3}\n", step, type, now, time);
            now += time;
        };
        add("GatherV2", 5 * scale);
        for (int layer = 0; layer < depth; ++layer) {
            for (const auto& [type, time] : {std::pair("LayerNorm", 10),
                                             {"MatMul", 30},
                                             {"FlashAttentionScore", 50},
                                             {"MatMul", 25},
                                             {"Add", 5},
                                             {"LayerNorm", 10},
                                             {"MatMul", 90}})
                add(type, time * scale);
            add(activation, 15 * scale + (layer == 2 ? slowMlp : 0));
            add("MatMul", 90 * scale);
            add("Add", 5 * scale);
        }
        add("LayerNorm", 10 * scale);
        add("MatMulV3", 40 * scale);
    }
    return table;
}

struct LayerRuns {
    Scratch folder{{{"base/kernel_details.csv", layerTable(5)},
                    {"slow/kernel_details.csv", layerTable(5, 1, 100, "FastGelu")},
                    {"double/kernel_details.csv", layerTable(5, 2)},
                    {"deep/kernel_details.csv", layerTable(6)}}};
};

} // namespace

TEST_CASE_METHOD(LayerRuns, "the layers of an op table show in the tree, the hotspots, SQL and the findings",
                 "[app]")
{
    const nlohmann::json tree = jsonOf({"tree", folder / "base"});
    CHECK(tree["by"] == "layer");
    CHECK(tree["layers"][0]["count"] == 5);
    CHECK(tree["layers"][0]["passes"] == 3);
    CHECK(tree["layers"][0]["mean_ns"]["attention"] == 110'000);
    CHECK(tree["rows"][2]["path"] == Lines{"Forward", "Layer × 5", "MLP"});
    CHECK(tree["rows"][2]["time_ns"] == 15 * 200'000);
    CHECK(jsonOf({"tree", folder / "base", "--step", "2"})["layers"][0]["passes"] == 1);
    CHECK(jsonOf({"tree", folder / "slow", "--unfold"})["rows"][2]["name"] == "Layer 0");
    CHECK(runCommand({"tree", folder / "base"}).out ==
          Holding{"Each of the 5 layers computes for 330 µs on average; 61 % of that is in the MLP\n  Layers "
                  "are inferred"});

    const nlohmann::json hotspots = jsonOf({"hotspots", folder / "base", "--by", "layer"});
    CHECK(hotspots["rows"][0]["name"] == "Forward · MLP");
    CHECK(hotspots["rows"][0]["per_step_ns"] == 1'000'000);
    CHECK(jsonOf({"query", folder / "slow",
                  "SELECT sum(duration_ns) AS t FROM ops WHERE phase = 'forward' AND pass = 1 AND layer = 2 "
                  "AND part = 'mlp'"})["rows"][0]["t"] == 300'000);

    CHECK(tree["slow_layers"].empty());
    CHECK(jsonOf({"tree", folder / "slow"})["slow_layers"][0]["index"] == 2);
    CHECK(
        runCommand({"diagnose", folder / "slow"}).out ==
        Holding{"Layer 2 takes 1.30× as long as similar layers (430 µs instead of 330 µs), mostly in the MLP"});
    CHECK_FALSE(contains(runCommand({"diagnose", folder / "base"}).out, "similar layers"));
}

TEST_CASE("a model with no layers is an answer, and no error", "[app]")
{
    const Scratch folder({{"a.json", layeredTrace(twoBlocks(100))}});
    const CommandResult text = runCommand({"tree", folder.path(), "--by", "layer"});
    CHECK(text.status == 0);
    CHECK(text.out == Holding{"No layer structure was found"});
    CHECK(jsonOf({"tree", folder.path(), "--by", "layer"})["layers"] == nlohmann::json::array());
    const nlohmann::json compared = jsonOf({"compare", folder.path(), folder.path(), "--by", "layer"});
    CHECK(compared["layers"].empty());
    CHECK(compared["matched_by"] == "type");
}

TEST_CASE_METHOD(LayerRuns, "layers compare by part, with their kernels paired in order", "[app]")
{
    const nlohmann::json mean =
        jsonOf({"compare", folder / "base", folder / "slow", "--by", "layer"})["layers"][0];
    CHECK(mean["count"] == 5);
    CHECK(mean["delta_ns"]["mlp"] == 20'000);
    CHECK(mean["delta_ns"]["attention"] == 0);
    const nlohmann::json& activation = mean["kernels"]["mlp"][1];
    CHECK(activation["base"]["name"] == "Gelu");
    CHECK(activation["new"]["name"] == "FastGelu");
    CHECK(activation["delta_ns"] == 20'000);
    CHECK(jsonOf({"compare", folder / "base", folder / "slow", "--layer",
                  "2"})["layers"][0]["delta_ns"]["mlp"] == 100'000);
    CHECK(runCommand({"compare", folder / "base", folder / "slow", "--by", "layer", "--format", "csv"}).out ==
          Holding{"The mean of 5 layers,MLP,Gelu,FastGelu,15000,35000,20000,1,1"});

    const nlohmann::json unequal =
        jsonOf({"compare", folder / "base", folder / "deep", "--by", "layer"})["layers"][0];
    CHECK_FALSE(unequal.contains("count"));
    CHECK(unequal["new_count"] == 6);
    CHECK(runCommand({"compare", folder / "base", folder / "deep", "--layer", "1"}).err ==
          Holding{"has no layer 1"});
    CHECK(runCommand({"compare", folder / "base", folder / "slow", "--layer", "5"}).status != 0);
}

TEST_CASE_METHOD(LayerRuns, "with each side's batch, the verdict and all that explains it are of equal work",
                 "[app]")
{
    const auto compare = [&](const std::string& unit, const std::string& base, const std::string& other) {
        return jsonOf(
            {"compare", folder / "base", folder / "double", "--base-" + unit, base, "--new-" + unit, other});
    };
    CHECK(compare("batch", "8", "16")["verdict"] == "same");
    // A step takes 1,705 µs for 10 tokens in the base, and twice that for 30.
    const nlohmann::json result = compare("tokens", "10", "30");
    CHECK(result["summary"] == "double is 33 % faster than base: 171 µs → 114 µs per token");
    CHECK(result["delta_ns"] == 1'136'667 - 1'705'000);
    for (const char* list : {"causes", "budget", "ops"}) {
        std::int64_t sum = 0;
        for (const nlohmann::json& row : result[list])
            sum += row["delta_ns"].get<std::int64_t>();
        CHECK(sum == result["delta_ns"]);
    }
    CHECK(compare("tokens", "100000", "100000")["summary"].get<std::string>() ==
          Holding{"17.1 µs → 34.1 µs per 1,000 tokens"});
    CHECK(result["layers"][0]["new_ns"]["attention"] == 73'333);
    CHECK(runCommand({"compare", folder / "base", folder / "double", "--base-batch", "8", "--new-batch", "16",
                      "--fail-above", "5"})
              .status == 0);
    CHECK(runCommand({"compare", folder / "base", folder / "double", "--base-batch", "8"}).err ==
          Holding{"both runs"});
    CHECK(runCommand({"compare", folder / "base", folder / "double", "--base-batch", "0", "--new-batch", "1"})
              .status == 2);

    const auto tableOf = [](int micros, std::string_view sizes) {
        return "Name,Type,Accelerator Core,Start Time(us),Duration(us),Input Shapes\n" +
               fmt::format("c,Conv2D,AI_CORE,10,{},\"{}\"\n", micros, sizes);
    };
    const Scratch tables({{"a/kernel_details.csv", tableOf(100, "8,3,9,9")},
                          {"b/kernel_details.csv", tableOf(150, "16,3,9,9")}});
    CHECK(jsonOf({"compare", tables / "a", tables / "b"})["verdict"] == "uncertain");
    CHECK(jsonOf({"compare", tables / "a", tables / "b", "--base-batch", "1", "--new-batch", "2"})["verdict"] ==
          "faster");
}

TEST_CASE("the pipelines of two kernels take their share of the time on the core, not of the call", "[app]")
{
    const std::string titles = "Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us),aiv_time(us),"
                               "aiv_total_cycles,aiv_vec_ratio,aiv_scalar_ratio\n";
    const Scratch folder({{"old/op_summary.csv", titles + "k,Old,AI_VECTOR_CORE,10,1000,400,9,0.01,0.7\n"},
                          {"new/op_summary.csv", titles + "k,New,AI_VECTOR_CORE,10,20,5,9,0.6,0.2\n"}});
    REQUIRE(runCommand({"convert", folder / "old", "-o", folder / "old.npuscope"}).status == 0);
    const nlohmann::json pipelines = jsonOf({"compare", folder / "old.npuscope", folder / "new"})["pipelines"];
    CHECK(pipelines["base"]["scalar_ns"] == 280'000);
    CHECK(pipelines["new"]["scalar_ns"] == 1'000);
    CHECK(pipelines["new"]["core_ns"] == 5'000);
    CHECK(jsonOf({"diagnose", folder / "old"})["findings"][0]["cost_ns"] == 280'000);
}

TEST_CASE("the demo's transformer is slower on the NPU in its MLP alone", "[app]")
{
    const nlohmann::json layers = jsonOf({"compare", demoRun("llm-gpu"), demoRun("llm-npu")})["layers"];
    REQUIRE(layers.size() == 2);
    for (const nlohmann::json& layer : layers) {
        CHECK(layer["count"] == 12);
        CHECK(layer["delta_ns"]["mlp"] > 800'000);
        CHECK(std::abs(layer["delta_ns"]["attention"].get<int>()) < 30'000);
    }
    for (const char* run : {"llm-gpu", "llm-npu"})
        CHECK(jsonOf({"summary", demoRun(run)})["synthetic"] == true);
}

TEST_CASE("inferred layers agree with the recorded modules, which the inference never reads", "[corpus]")
{
    if (!hasCorpus())
        return;
    const Pattern inLayer(R"((?:DecoderLayer|TransformerBlock)_(\d+)(?: > (\w+))?)");
    for (const char* name : {"kineto-qwen-h100", "kineto-qwen-mi300", "kineto-b200-eager"}) {
        std::int64_t scored = 0;
        std::int64_t right = 0;
        const nlohmann::json ops =
            jsonOf({"query", corpusCase(name),
                    "SELECT module_path, layer, part, duration_ns FROM ops WHERE module_path != ''"});
        for (const nlohmann::json& op : ops["rows"]) {
            const std::string path = op["module_path"];
            const std::string part = op["part"];
            Pattern::Groups recorded;
            bool isRight = !op.contains("layer");
            if (inLayer.find(path, recorded)) {
                // A residual add is in the layer itself, and so has no recorded part.
                const bool isInPart =
                    recorded[2].empty() || containsNoCase(recorded[2], part == "moe" ? "mlp" : part);
                isRight = isInPart && std::to_string(op.value("layer", -1)) == recorded[1];
            }
            scored += op["duration_ns"].get<std::int64_t>();
            right += isRight ? op["duration_ns"].get<std::int64_t>() : 0;
        }
        INFO(name << ": " << right << " of " << scored << " ns");
        CHECK(scored > 5'000'000);
        CHECK(right * 100 >= scored * 99);
    }
}

} // namespace npuscope::test
