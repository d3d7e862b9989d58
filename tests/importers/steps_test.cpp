#include "base/strings.h"
#include "frameworks/engine_marks.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"
#include <fmt/format.h>

namespace npuscope::test {

namespace {

/// A GPU trace. Times are microseconds.
struct GpuTrace {
    std::vector<std::string> events;

    GpuTrace& mark(std::string_view name, int start, int end, std::string_view category = "user_annotation")
    {
        events.push_back(slice(category, name, 1, 1, start + 1e6, end - start));
        return *this;
    }

    /// A negative `launch` is none.
    GpuTrace& kernel(int launch, int start, int end, std::string_view name = "k")
    {
        const std::string link = fmt::format(R"("correlation":{})", events.size());
        if (launch >= 0)
            events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 1, 1, launch + 1e6, 1, link));
        events.push_back(slice("kernel", name, 0, 7, start + 1e6, end - start, link));
        return *this;
    }

    /// One step that launches one kernel.
    GpuTrace& pass(std::string_view name, int start, int length)
    {
        return mark(name, start, start + length).kernel(start, start + 1, start + length);
    }

    Files files() const { return {{"t.json", eventArray(events)}}; }

    /// "start-end" for each step.
    Lines steps() const
    {
        const WholeRun run = openFiles(files());
        Lines lines;
        for (const Step& step : run.devices().at(0)->steps)
            lines.push_back(
                fmt::format("{}-{}", *step.start / 1000 - 1'000'000, step.range().end / 1000 - 1'000'000));
        return lines;
    }
};

GpuTrace twoMarks()
{
    return GpuTrace().mark("ProfilerStep#1", 0, 100).mark("ProfilerStep#2", 100, 200);
}

std::string engineStepText(std::string_view name)
{
    const std::optional<Step> step = engineStepNamed(name);
    return step ? fmt::format("{} {} {}", keyOf(step->kind), step->requests.value_or(-1),
                              step->tokens.value_or(-1))
                : "none";
}

/// Two prefill steps of 900 µs, and three decode steps of `decode` µs.
GpuTrace served(int decode)
{
    GpuTrace trace;
    trace.pass("step[EXTEND bs=1 toks=500]", 0, 900).pass("step[EXTEND bs=1 toks=500]", 900, 900);
    for (int step = 0; step < 3; ++step)
        trace.pass("step[DECODE bs=8]", 1800 + step * decode, decode);
    return trace;
}

/// The host launches a forward pass of 40 µs inside the mark, and 20 µs of sampling after it.
void addTokenStep(GpuTrace& trace, std::string_view mark, int start)
{
    trace.mark(mark, start, start + 5)
        .kernel(start, start, start + 40)
        .kernel(start + 6, start + 40, start + 60);
}

/// A trace of vllm-ascend with a token every 100 µs, and an empty batch after the second.
std::vector<std::string> vllmAscendEvents()
{
    std::vector<std::string> events{processName(1, "Python"), processName(2, "Ascend Hardware"),
                                    slice("cpu_op", "prepare input", 1, 1, 1180, 5)};
    for (const int start : {1000, 1100, 1200, 1300}) {
        events.push_back(slice("cpu_op", "prepare input", 1, 1, start, 10));
        events.push_back(slice("cpu_op", "forward", 1, 1, start + 10, 40));
        events.push_back(slice("", "MatMul", 2, 1, start + 15, 30, R"("Task Type":"AI_CORE")"));
        events.push_back(slice("", "ArgMax", 2, 1, start + 60, 10, R"("Task Type":"AI_CORE")"));
    }
    return events;
}

} // namespace

TEST_CASE("a step is where the device did the work that it launched", "[importers]")
{
    CHECK(twoMarks().kernel(10, 20, 50).kernel(110, 120, 150).steps() == Lines{"0-100", "100-200"});
    CHECK(twoMarks().kernel(10, 20, 160).kernel(110, 170, 300).steps() == Lines{"0-160", "160-300"});
    // The next step's work begins on another stream before this one's has ended.
    CHECK(twoMarks().kernel(10, 20, 160).kernel(110, 130, 180).steps() == Lines{"0-130", "130-200"});
    // What runs before the first linked op was launched before the recording.
    CHECK(twoMarks().kernel(-1, 5, 40).kernel(10, 45, 50).steps() == Lines{"40-100", "100-200"});
    // A device that starts over a millisecond late was busy with work that was not recorded.
    CHECK(twoMarks().kernel(10, 2000, 2100).kernel(110, 2100, 2300).steps() == Lines{"2000-2100", "2100-2300"});
    CHECK(twoMarks().kernel(-1, 20, 160).steps() == Lines{"0-100", "100-200"});

    const Scratch ahead(twoMarks().kernel(10, 20, 160).kernel(110, 170, 300).files());
    const nlohmann::json device = jsonOf({"summary", ahead.path()})["devices"][0];
    CHECK(device["steps_ns"] == nlohmann::json{160'000, 140'000});
    CHECK(device["host_steps_ns"] == nlohmann::json{100'000, 100'000});
}

TEST_CASE("a step of a lone op table runs to the first op of the next, if that was recorded", "[importers]")
{
    const Scratch folder(
        Files{{"ops.csv", "Step Id,Name,Start Time(us),Duration(us)\n1,a,10,2\n2,a,50,2\n7,a,900,3\n"}});
    CHECK(jsonOf({"summary", folder.path()})["devices"][0]["steps_ns"] == nlohmann::json{40'000, 2000, 3000});
}

TEST_CASE("an engine's marks give kind, requests and tokens", "[importers]")
{
    CHECK(engineStepText("execute_context_2(600)_generation_3(3)") == "mixed 5 603");
    CHECK(engineStepText("execute_context_1(888_788544)_generation_0(0)") == "prefill 1 888");
    CHECK(engineStepText("execute_4_context_0(sq0sk0sqsq0sqsk0)_generation_4(sq4sk90sqsq4sqsk90)") ==
          "decode 4 4");
    CHECK(engineStepText("execute_context_0(0)_generation_0(0)") == "none");
    CHECK(engineStepText("execute_new_2_cached_0") == "prefill 2 -1");
    CHECK(engineStepText("execute_new_1_cached_3") == "mixed 4 -1");
    CHECK(engineStepText("execute_new_0_cached_3") == "decode 3 -1");
    CHECK(engineStepText("execute_new_0_cached_0") == "none");
    CHECK(engineStepText("step[EXTEND bs=2 toks=70]") == "prefill 2 70");
    CHECK(engineStepText("step[DECODE bs=8]") == "decode 8 8");
    CHECK(engineStepText("step[DECODE bs=8 g_sq=16 g_sk=99]") == "decode 8 16");
    CHECK(engineStepText("step[MIXED bs=2]") == "mixed 2 -1");
    CHECK(engineStepText("step[IDLE bs=0]") == "none");
    CHECK(GpuTrace()
              .pass("execute_context_0(0)_generation_4(4)", 0, 100)
              .mark("step[DECODE bs=4]", 0, 90)
              .steps() == Lines{"0-100"});
}

TEST_CASE("a serving step lasts until the next token, unless the server had no requests", "[importers]")
{
    const auto stepsAround = [](std::string_view fourth, int start) {
        GpuTrace trace;
        for (const int earlier : {0, 100, 200})
            addTokenStep(trace, "step[DECODE bs=8]", earlier);
        addTokenStep(trace, fourth, start);
        // Work long after the last mark is no part of its step.
        return trace.kernel(start + 900, start + 901, start + 910).steps();
    };
    CHECK(stepsAround("step[DECODE bs=8]", 300) == Lines{"0-100", "100-200", "200-300", "300-360"});
    CHECK(stepsAround("step[EXTEND bs=1 toks=9]", 300) == Lines{"0-100", "100-200", "200-300", "300-360"});
    CHECK(stepsAround("step[EXTEND bs=1 toks=9]", 5000) == Lines{"0-100", "100-200", "200-260", "5000-5060"});
    // Requests that decode were waiting, so this is a stall.
    CHECK(stepsAround("step[DECODE bs=8]", 5000).at(2) == "200-5000");
    CHECK(stepsAround("step[DECODE bs=8]", 5'000'000).at(2) == "200-260");
}

TEST_CASE("vllm-ascend's ranges give steps of no known kind", "[importers]")
{
    std::vector<std::string> events = vllmAscendEvents();
    const Scratch folder(Files{{"trace_view.json", eventArray(events)}});
    const nlohmann::json device = jsonOf({"summary", folder.path()})["devices"][0];
    CHECK(device["steps_ns"] == nlohmann::json{100'000, 100'000, 100'000, 70'000});
    CHECK(device["step_kind"] == "serving");
    CHECK(runCommand({"summary", folder.path()}).out == Holding{"do not tell prefill from decode"});
    const Scratch out;
    REQUIRE(runCommand({"convert", folder.path(), "-o", out / "s.npuscope"}).status == 0);
    CHECK(jsonOf({"steps", out / "s.npuscope"}) == jsonOf({"steps", folder.path()}));

    // A training script may use the same names.
    events.push_back(slice("cpu_op", "autograd::engine::evaluate_function: MmBackward0", 1, 2, 1050, 5));
    folder.write("trace_view.json", eventArray(events));
    CHECK_FALSE(jsonOf({"summary", folder.path()})["devices"][0].contains("step_kind"));
}

TEST_CASE("prefill and decode steps are never pooled", "[importers]")
{
    const Scratch base(served(100).files());
    const nlohmann::json steps = jsonOf({"steps", base.path()});
    CHECK(steps["step_kind"] == "decode");
    CHECK(steps["typical_step_ns"] == 100'000);
    CHECK(steps["step_kinds"][0] == nlohmann::json{{"kind", "prefill"},
                                                   {"steps", 2},
                                                   {"time_ns", 1'800'000},
                                                   {"typical_step_ns", 900'000},
                                                   {"requests", 1},
                                                   {"tokens", 500},
                                                   {"tokens_per_second", 500 * 1e9 / 900'000}});
    CHECK(jsonOf({"steps", base.path(), "--step-kind", "prefill"})["typical_step_ns"] == 900'000);
    CHECK(runCommand({"steps", base.path(), "--step-kind", "mixed"}).status == 2);
    CHECK(runCommand({"diagnose", base.path()}).out == Holding{"about the decode steps"});

    // Here prefill steps are the more frequent.
    const Scratch other(served(200)
                            .pass("step[EXTEND bs=1 toks=500]", 5000, 900)
                            .pass("step[EXTEND bs=1 toks=500]", 6000, 900)
                            .files());
    CHECK(jsonOf({"compare", base.path(), other.path()})["verdict"] == "same");
    CHECK(jsonOf({"compare", base.path(), other.path(), "--step-kind", "decode"})["delta_ns"] == 100'000);
    CHECK(jsonOf({"compare", base.path(), other.path(), "--base-window", "decode"})["verdict"] == "uncertain");

    for (const std::string saved : {"s.npuscope", "s.json"}) {
        const Scratch out;
        REQUIRE(runCommand({"convert", base.path(), "-o", out / saved}).status == 0);
        CHECK(jsonOf({"steps", out / saved}) == steps);
    }
}

TEST_CASE("the layers inside one call are not taken for steps", "[importers]")
{
    GpuTrace layers;
    for (int start = 0; start < 600; start += 100)
        layers.kernel(start, start + 1, start + 20, "norm")
            .kernel(start + 20, start + 21, start + 40, "gemm")
            .kernel(start + 40, start + 41, start + 60, "gelu");
    CHECK(layers.steps().size() == 6);
    CHECK(GpuTrace(layers).mark("nn.Module: Model_0", 0, 600, "python_function").steps().empty());
    CHECK(GpuTrace(layers).mark("generate", 0, 600).steps().empty());
    for (int start = 0; start < 600; start += 100)
        layers.mark("Optimizer.step#SGD.step", start + 38, start + 50);
    CHECK(layers.mark("training", 0, 600).steps().size() == 6);
}

TEST_CASE("units and families agree on what is communication", "[importers]")
{
    const auto unitAndFamily = [](std::string_view kernel) {
        const Scratch folder(GpuTrace().kernel(0, 1, 2, kernel).files());
        const nlohmann::json row = jsonOf({"hotspots", folder.path(), "--by", "family"})["rows"][0];
        return std::pair(row["unit"] == "communication", row["name"] == "communication");
    };
    for (const char* kernel : {"ncclDevKernel_AllGather", "void vllm::cross_device_reduce_1stage<half>()",
                               "multimem_all_reduce_kernel", "void deep_ep::internode_ll::dispatch<true>()",
                               "void moe::ep::internode::cached_notify<false>(int)", "intranode::combine<half>",
                               "_ZN3moe12internode_ll8dispatchILb1EEEvPv", "EpCombineIntraNodeKernel"})
        CHECK(unitAndFamily(kernel) == std::pair(true, true));
    for (const char* kernel :
         {"triton_poi_fused_all_reduce_add_0", "small_reduce_kernel", "void softmax<WarpAllReduce>()",
          "flash_fwd_splitkv_combine_kernel", "deep_ep::layout::get_dispatch_layout",
          "deep_ep::internode::get_dispatch_layout<256>"})
        CHECK(unitAndFamily(kernel) == std::pair(false, false));

    const Scratch npu(Files{
        {"ops.csv", "Name,Type,Accelerator Core,Start "
                    "Time(us),Duration(us)\na,MoeDistributeDispatchV2,MIX_AIV,1,6\nb,MatMul,AI_CORE,8,2\n"}});
    const nlohmann::json rows = jsonOf({"hotspots", npu.path()})["rows"];
    CHECK(rows[0]["unit"] == "mix");
    CHECK_FALSE(rows[0].contains("compute_share"));
    CHECK(rows[1]["compute_share"] == 1.0);
    CHECK(runCommand({"summary", npu.path()}).out ==
          Holding{"MoeDistributeDispatchV2. Their time includes waiting"});
}

} // namespace npuscope::test
