#include "base/strings.h"
#include "demo/demo_cluster.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"
#include "support/step_simulator.h"

#include <fmt/format.h>

#include <random>

namespace npuscope::test {

namespace {

/// The JSON of `summary`, which holds the budget and the diagnosis.
struct Diagnosed {
    explicit Diagnosed(const Files& files) : json(jsonOf({"summary", Scratch(files).path()})) {}
    /// Takes the script of one rank on a GPU.
    explicit Diagnosed(const Script& script) : Diagnosed(profileOf({.ranks = {script}})) {}

    /// It is null if the rule did not fire.
    nlohmann::json finding(const std::string& id) const
    {
        for (const nlohmann::json& each : json.at("findings")) {
            if (each.at("id") == id)
                return each;
        }
        return nullptr;
    }

    bool offers(const std::string& remedy) const
    {
        return contains(json.at("findings").dump(), fmt::format(R"("id":"{}")", remedy));
    }

    Nanos line(const std::string& key) const
    {
        return json.at("devices").at(0).at("budget_ns").value(key, Nanos{0});
    }

    nlohmann::json json;
};

ScriptCall gpuCall(const std::string& name, const std::string& kernel, Nanos micros,
                   const std::string& inputs = "", const std::string& dataType = "FLOAT16")
{
    return {.name = name,
            .kernel = kernel,
            .inputs = inputs,
            .dataType = dataType,
            .hostTime = 20'000,
            .deviceTime = micros * 1000};
}

/// Appends `count` copies of a layer, a synchronize and the end of a step.
void appendStep(Script& script, const Script& layer, int count)
{
    for (int each = 0; each < count; ++each)
        script.insert(script.end(), layer.begin(), layer.end());
    script.push_back({.kind = CallKind::ReadBack, .name = "aten::item", .hostTime = 10'000});
    script.push_back({.kind = CallKind::EndOfStep});
}

Script stepsOfLayers(const Script& layer, int count = 10)
{
    Script script;
    for (int step = 0; step < 4; ++step)
        appendStep(script, layer, count);
    return script;
}

Files opTotalsOf(const std::string& rows)
{
    return {{"op_statistic.csv", "OP Type,Core Type,Count,Total Time(us)\n" + rows}};
}

} // namespace

TEST_CASE("waiting in expert dispatch is communication, whichever unit runs it", "[app]")
{
    const Diagnosed table(
        Files{{"kernel_details.csv", "Name,Type,Accelerator Core,Start Time(us),Duration(us)\n"
                                     "a,GroupedMatmul,MIX_AIC,1000,100\n"
                                     "b,MoeDistributeDispatchV2,MIX_AIV,1100,7600\n"
                                     "c,Add,AI_VECTOR_CORE,8700,50\n"}});
    CHECK(table.json.at("limit") == "communication");
    CHECK(table.finding("exposed-communication").at("budget_line") == "communication");
    CHECK(table.finding("exposed-communication").at("cost_ns") == 7'600'000);

    const Diagnosed totals(opTotalsOf("MoeDistributeDispatchV2,MIX_AIV,400,60000\n"
                                      "GroupedMatmul,MIX_AIC,800,30000\n"
                                      "batch_getAicpuKernel,AI_CPU,20,10000\n"));
    // The kernel on the AI CPU transfers a KV cache.
    CHECK(totals.finding("exposed-communication").at("cost_ns") == 70'000'000);
    CHECK(totals.offers("balance-experts"));
    CHECK(totals.finding("aicpu-fallback").is_null());
}

TEST_CASE("data movement with a large share is a finding on totals too", "[app]")
{
    const std::string model = "MatMulV2,AI_CORE,700,70000\nAdd,AI_VECTOR_CORE,700,5000\n";
    const Diagnosed before(opTotalsOf(model + "StridedSliceD,AI_VECTOR_CORE,900,20000\n"));
    CHECK(before.finding("dominant-op").at("cost_ns") == 20'000'000);
    CHECK(before.finding("dominant-op").at("title").get<std::string>() == Holding{"StridedSliceD"});
    CHECK(before.json.at("plan").at(0).at("method") == "sum");
    CHECK(Diagnosed(opTotalsOf(model + "StridedSliceD,AI_VECTOR_CORE,90,2000\n"))
              .finding("dominant-op")
              .is_null());
}

TEST_CASE("matmuls that grow by a row each step lack a KV cache, and padding is not advised", "[app]")
{
    const auto generate = [](const std::vector<int>& rowCounts, const std::string& scope = "") {
        Script script;
        for (const int rows : rowCounts) {
            ScriptCall matmul = gpuCall("aten::mm", "gemm", 300, fmt::format("{},4096;4096,4096", rows));
            ScriptCall activation = gpuCall("aten::silu", "silu_kernel", 20);
            activation.scope = scope;
            appendStep(script, {matmul, activation}, 10);
        }
        return Diagnosed(script);
    };
    const Diagnosed growing = generate({1024, 1025, 1026, 1027});
    CHECK(growing.offers("kv-cache"));
    CHECK_FALSE(growing.offers("pad-inputs"));
    CHECK_FALSE(generate({1024, 1025, 1026, 1027}, "autograd::engine::evaluate_function: SiluBackward0")
                    .offers("kv-cache"));
    // Shapes that change cost nothing unless something is compiled for them.
    const Diagnosed changing = generate({1024, 700, 1300, 900});
    CHECK_FALSE(changing.offers("kv-cache"));
    CHECK_FALSE(changing.offers("pad-inputs"));
}

TEST_CASE("float32 matmuls on a GPU are found, and are judged against the float32 peak", "[app]")
{
    // Each matmul runs at 15.2 TFLOPS, and the chip's float32 peak is 19.5.
    const std::string inputs = GENERATE("1024,4096;4096,4096", "");
    const Diagnosed wide(
        stepsOfLayers({gpuCall("aten::mm", "ampere_sgemm_128x64_tn", 2260, inputs, "FLOAT"),
                       gpuCall("aten::silu", "silu_kernel", 20), gpuCall("aten::add", "add_kernel", 20)}));
    CHECK(wide.finding("mixed-precision-inactive").at("cost_ns").get<double>() == Approx(22.6e6).epsilon(0.02));
    CHECK(wide.json.at("plan").at(0).at("remedy") == "mixed-precision");
    CHECK(wide.offers("allow-tf32"));
    CHECK(wide.finding("low-efficiency").is_null());
    if (!inputs.empty())
        CHECK(static_cast<double>(wide.line("at_peak")) == Approx(0.78 * 22.6e6).epsilon(0.02));
}

TEST_CASE("copies have a finding of their own, with their rate and their kind of memory", "[app]")
{
    const bool isPinned = GENERATE(true, false);
    std::string sql = "CREATE TABLE StringIds(id, value); INSERT INTO StringIds VALUES (1, 'scale');"
                      "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL(start, end, deviceId, streamId, shortName);"
                      "CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY(start, end, deviceId, streamId, copyKind, "
                      "srcKind, dstKind, bytes); BEGIN;";
    for (Nanos start = 0; start < 120'000'000; start += 2'000'000)
        sql +=
            fmt::format("INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES ({0}, {1}, 0, 7, 1, {3}, 2, 47500000);"
                        "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES ({1}, {2}, 0, 7, 1);",
                        start, start + 1'900'000, start + 2'000'000, isPinned ? 1 : 0);
    const Diagnosed copying(Files{{"report.sqlite", databaseOf(sql + "COMMIT;")}});
    const nlohmann::json finding = copying.finding("copy-bound");
    CHECK(finding.at("cost_ns") == 114'000'000);
    CHECK(finding.at("title").get<std::string>() == Holding{"95 %"});
    CHECK(finding.at("evidence").dump() == Holding{"25.0 GB/s"});
    CHECK(copying.offers("upload-less"));
    CHECK(copying.offers("pin-memory") == !isPinned);
    CHECK(copying.finding("bursty-utilization").is_null());
}

TEST_CASE("matmuls without shapes have their own line, and a compiled model is not told to compile", "[app]")
{
    Script layer{gpuCall("aten::mm", "Cijk_Alik_Bljk_BBS_BH", 600), gpuCall("sage", "sage_fwd", 200)};
    for (const char* kernel : {"triton_poi_fused_add_0", "triton_poi_fused_mul_1", "triton_poi_fused_silu_2"})
        layer.push_back(gpuCall(kernel, kernel, 60));
    for (ScriptCall& call : layer)
        call.scope = "Torch-Compiled Region: 0/0";
    const Diagnosed compiled(stepsOfLayers(layer));
    CHECK(static_cast<double>(compiled.line("matrix")) == Approx(8e6).epsilon(0.02));
    CHECK(static_cast<double>(compiled.line("other_compute")) == Approx(1.8e6).epsilon(0.02));
    CHECK(compiled.finding("small-op-chain").at("evidence").dump() == Holding{"triton_poi_fused_mul_1"});
    CHECK_FALSE(compiled.offers("torch-compile"));
    CHECK(compiled.json.at("unexplained").empty());
}

TEST_CASE("slow first calls are warm-up, and slow later calls are not", "[app]")
{
    const bool staysSlow = GENERATE(false, true);
    Script script;
    // The order is random, so that no steps are inferred.
    std::mt19937 random(7);
    const Lines names{"fill", "add", "mul", "relu", "sum"};
    for (std::size_t call = 0; call < 120; ++call) {
        const std::string& name = names[call < names.size() ? call : random() % names.size()];
        script.push_back(gpuCall("aten::" + name, name + "_kernel", 100));
        if (call < names.size() || staysSlow)
            script.back().hostTime = 20'000'000;
    }
    const Diagnosed diagnosed(script);
    CHECK(diagnosed.offers("skip-warm-up") == !staysSlow);
    CHECK(diagnosed.finding("host-bound").contains("explained_by") == !staysSlow);
}

TEST_CASE("an item() is a wait only if it holds a synchronize", "[app]")
{
    const CallKind kind = GENERATE(CallKind::HostWork, CallKind::ReadBack);
    const Diagnosed diagnosed(stepsOfLayers({gpuCall("aten::mul", "mul_kernel", 10),
                                             gpuCall("aten::add", "add_kernel", 10),
                                             {.kind = kind, .name = "aten::item", .hostTime = 50'000}}));
    CHECK_FALSE(diagnosed.finding("launch-bound").is_null());
    CHECK(diagnosed.offers("fewer-syncs") == (kind == CallKind::ReadBack));
}

TEST_CASE("long work on the host after each synchronize is cured by fewer of them", "[app]")
{
    const Diagnosed diagnosed(
        stepsOfLayers({gpuCall("aten::mm", "gemm", 2000),
                       {.kind = CallKind::ReadBack, .name = "aten::item", .hostTime = 10'000},
                       {.kind = CallKind::HostWork, .name = "aten::tensor", .hostTime = 1'500'000}}));
    CHECK(diagnosed.json.at("plan").at(0).at("finding") == "host-bound");
    CHECK(diagnosed.json.at("plan").at(0).at("remedy") == "fewer-syncs");
}

TEST_CASE("a softmax between two batched matmuls is unfused attention, and 16 bits are not narrowed", "[app]")
{
    const Diagnosed eager(
        stepsOfLayers({gpuCall("aten::bmm", "gemm", 400, "16,2048,64;16,64,2048", "DT_BF16"),
                       gpuCall("aten::_softmax", "cunn_SoftMaxForward", 2000, "16,2048,2048", "DT_BF16"),
                       gpuCall("aten::bmm", "gemm", 400, "16,2048,2048;16,2048,64", "DT_BF16"),
                       gpuCall("aten::mm", "gemm", 300, "2048,4096;4096,4096", "DT_BF16")}));
    CHECK(eager.finding("dominant-op").at("cost_ns").get<double>() == Approx(28e6).epsilon(0.02));
    CHECK(eager.json.at("plan").at(0).at("remedy") == "fused-attention");
    CHECK_FALSE(eager.offers("narrow-tensor"));
    CHECK_FALSE(eager.offers("mixed-precision"));
}

TEST_CASE("marked steps that agree are evidence enough, however few their ops", "[app]")
{
    const Diagnosed few(
        stepsOfLayers({gpuCall("aten::mul", "mul_kernel", 4), gpuCall("aten::add", "add_kernel", 4)}, 3));
    CHECK(few.json.at("devices").at(0).at("op_count") < 100);
    CHECK(few.finding("launch-bound").at("cost_ns") == few.line("idle_launch"));
    CHECK(few.json.at("limit") == "host");
}

TEST_CASE("a trace of the host alone is summarised by its calls' self time", "[app]")
{
    const std::string kineto = R"({"schemaVersion":1,"traceEvents":)" +
                               eventArray({slice("cpu_op", "aten::linear", 9, 9, 0, 700),
                                           slice("cpu_op", "aten::addmm", 9, 9, 50, 570),
                                           slice("cpu_op", "aten::relu", 9, 9, 700, 300)}) +
                               '}';
    const auto oldEvent = [](std::string_view name, int start, int length) {
        return event("X", name, R"("CPU functions")", "1", std::to_string(start),
                     fmt::format(R"("dur":{},"args":{{}})", length));
    };
    const std::string autograd = eventArray(
        {oldEvent("aten::linear", 0, 700), oldEvent("aten::addmm", 50, 570), oldEvent("aten::relu", 700, 300)});
    for (const std::string& trace : {kineto, autograd}) {
        const std::string title = Diagnosed(Files{{"trace.json", trace}}).finding("host-calls").at("title");
        CHECK(title == Holding{"aten::addmm"});
        CHECK(title == Holding{"57 %"});
    }
}

TEST_CASE("the plan for the demo's slow run starts with the AI CPU and its three fusion passes", "[app]")
{
    const nlohmann::json diagnosis = jsonOf({"diagnose", demoRun("slow")});
    const nlohmann::json& first = diagnosis.at("plan").at(0);
    CHECK(first.at("finding") == "aicpu-fallback");
    CHECK(first.at("remedy") == "fusion-passes");
    CHECK(first.at("method") == "sum");
    const nlohmann::json& remedy = diagnosis.at("findings").at(0).at("remedies").at(0);
    CHECK(remedy.at("gain_ns") == first.at("gain_ns"));
    CHECK(nlohmann::json::parse(remedy.at("code").get<std::string>()).at("Switch").at("GraphFusion") ==
          nlohmann::json{{"ZConcatExt2FusionPass", "on"},
                         {"ConstToAttrStridedSliceFusion", "on"},
                         {"TopKFusionPass", "on"}});
}

TEST_CASE("only diagnose --verbose lists the rules that were not checked", "[app]")
{
    const Scratch folder(opTotalsOf("MatMulV2,AI_CORE,700,70000\n"));
    CHECK_FALSE(contains(runCommand({"diagnose", folder.path()}).out, "pipeline-bubble"));
    CHECK(runCommand({"diagnose", folder.path(), "--verbose"}).out == Holding{"pipeline-bubble"});
    CHECK(jsonOf({"diagnose", folder.path()}).at("not_checked").dump() == Holding{"pipeline-bubble"});
}

TEST_CASE("digests give the plan of their captures", "[app]")
{
    const bool isPipeline = GENERATE(false, true);
    const DemoFiles job =
        demoClusterFiles(isPipeline ? ClusterPlan{.stages = 2, .ranksPerStage = 2, .heavyStage = 1}
                                    : ClusterPlan{.lateRank = 2});
    const Scratch captures(Files(job.begin(), job.end()));
    const Scratch digests;
    REQUIRE(runCommand({"reduce", captures.path(), "-o", digests.path()}).status == 0);
    const nlohmann::json expected = jsonOf({"diagnose", captures.path()}).at("plan").at(0);
    const nlohmann::json found = jsonOf({"diagnose", digests.path()}).at("plan").at(0);
    CHECK(found.at("finding") == (isPipeline ? "stage-imbalance" : "late-rank"));
    CHECK(found.at("method") == (isPipeline ? "pipeline" : "sum"));
    CHECK(found.at("remedy") == expected.at("remedy"));
    CHECK(found.at("step_after_ns").get<double>() ==
          Approx(expected.at("step_after_ns").get<double>()).epsilon(0.02));
}

} // namespace npuscope::test
