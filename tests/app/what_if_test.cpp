#include "present/plan_text.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"

#include <fmt/format.h>

namespace npuscope::test {

namespace {

/// Four steps of 1 ms. The host loads for 200 µs, launches `gemm` and `relu`, and waits for them. They take 600
/// and 100 µs. A step is longer by `lateBy` µs, in which the device waits for nothing that was recorded.
std::string traceOfTwoKernels(int lateBy = 0)
{
    std::vector<std::string> events;
    for (int step = 0; step < 4; ++step) {
        const int start = step * (1000 + lateBy);
        const auto launch = [&](std::string_view call, std::string_view kernel, int at, int runsAt,
                                int length) {
            const std::string link = fmt::format(R"("correlation":{},"stream":7)", start + at);
            events.push_back(
                slice("python_function", fmt::format("nn.Module: {}_0", call), 9, 9, start + at, 20));
            events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 9, 9, start + at + 10, 5, link));
            events.push_back(slice("kernel", kernel, 0, 7, start + lateBy + runsAt, length, link));
        };
        events.push_back(
            slice("user_annotation", fmt::format("ProfilerStep#{}", step), 9, 9, start, 1000 + lateBy));
        events.push_back(slice("user_annotation", "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__",
                               9, 9, start, 200));
        launch("Linear", "gemm", 200, 220, 600);
        launch("ReLU", "relu", 230, 821, 100);
        events.push_back(slice("cuda_runtime", "cudaStreamSynchronize", 9, 9, start + 260, 670 + lateBy));
    }
    return eventArray(events);
}

Files whatIfInputs()
{
    return {{"trace.json", traceOfTwoKernels()},
            {"late.json", traceOfTwoKernels(500)},
            {"kernel_details.csv", "Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us)\n"
                                   "1,a,MatMul,AI_CORE,1000,600\n1,b,Cast,AI_VECTOR_CORE,1600,400\n"
                                   "2,a,MatMul,AI_CORE,2000,600\n2,b,Cast,AI_VECTOR_CORE,2600,400\n"}};
}

} // namespace

TEST_CASE("whatif with no change gives the critical path alone", "[app]")
{
    const Scratch inputs(whatIfInputs());
    const nlohmann::json answer = jsonOf({"whatif", inputs / "trace.json"});
    CHECK(answer.at("steps") == 3);
    CHECK(answer.at("step_ns") == 1'000'000);
    CHECK(answer.at("method") == "replay");
    CHECK_FALSE(answer.contains("gain_ns"));
    CHECK(answer.at("path_ns") == nlohmann::json{{"host", 85'000},
                                                 {"loader", 200'000},
                                                 {"queue", 0},
                                                 {"ops", 700'000},
                                                 {"copies", 0},
                                                 {"collectives", 0},
                                                 {"delays", 15'000},
                                                 {"unexplained", 0},
                                                 {"silent_host", 0}});
}

TEST_CASE("whatif estimates a change to each kind of target", "[app]")
{
    const Scratch inputs(whatIfInputs());
    const auto gainOf = [&](Lines change) {
        change.insert(change.begin(), {"whatif", inputs / "trace.json"});
        const nlohmann::json answer = jsonOf(change);
        CHECK(answer.at("step_after_ns") == 1'000'000 - answer.at("gain_ns").get<Nanos>());
        return answer.at("gain_ns").get<Nanos>() / 1000;
    };
    CHECK(gainOf({"--scale", "ops=1"}) == 0);
    CHECK(gainOf({"--scale", "ops=0.5"}) == 350);
    CHECK(gainOf({"--scale", "ops=2"}) == -700);
    CHECK(gainOf({"--scale", "loader=0.25"}) == 150);
    CHECK(gainOf({"--scale", "host=0"}) == 85);
    CHECK(gainOf({"--scale", "collectives=0"}) == 0);
    CHECK(gainOf({"--scale", "type:gemm=0.5"}) == 300);
    CHECK(gainOf({"--scale", "module:ReLU=0.5"}) == 50);
    CHECK(gainOf({"--scale", "type:gemm=0.5", "--remove", "loader"}) == 500);
    // Removing an op also saves its launch. The second launch was hidden behind the first kernel.
    CHECK(gainOf({"--remove", "type:gemm"}) > gainOf({"--scale", "type:gemm=0"}));
    CHECK(gainOf({"--remove", "type:relu"}) == 100);
    // A host that no longer waits loads the next batch while the device works.
    CHECK(gainOf({"--remove", "call:cudaStreamSynchronize"}) > 200);
}

TEST_CASE("whatif writes text and tables", "[app]")
{
    const Scratch inputs(whatIfInputs());
    const auto outputOf = [&](Lines arguments) {
        arguments.insert(arguments.begin(), {"whatif", inputs / "trace.json"});
        const CommandResult result = runCommand(arguments);
        CHECK(result.status == 0);
        return result.out;
    };
    CHECK(outputOf({}) == Holding{"700 µs"});
    CHECK(outputOf({"--scale", "ops=0.5"}) == Holding{"650 µs"});
    CHECK(outputOf({"--scale", "ops=0.5", "--lang", "zh"}) == Holding{"650 µs"});
    CHECK(outputOf({"--format", "csv"}) == Holding{",700000,0.7"});
    CHECK(outputOf({"--scale", "ops=0.5", "--format", "csv"}) == Holding{"3,1000000,650000,350000,replay"});
    CHECK(outputOf({"--scale", "ops=0.5", "-o", inputs / "answer.json"}).empty());
    CHECK(nlohmann::json::parse(contentOf(inputs / "answer.json")).at("gain_ns") == 350'000);
}

TEST_CASE("whatif says that the host sets the pace where faster ops gain nothing", "[app]")
{
    // The host launches a kernel of 10 µs every 100 µs.
    std::vector<std::string> events;
    for (int launch = 0; launch < 40; ++launch) {
        const int at = launch * 100;
        const std::string link = fmt::format(R"("correlation":{},"stream":7)", launch + 1);
        if (launch % 10 == 0)
            events.push_back(
                slice("user_annotation", fmt::format("ProfilerStep#{}", launch / 10), 9, 9, at, 1000));
        events.push_back(slice("cpu_op", "aten::relu", 9, 9, at, 100));
        events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 9, 9, at + 50, 5, link));
        events.push_back(slice("kernel", "relu", 0, 7, at + 60, 10, link));
    }
    const Scratch inputs(Files{{"host.json", eventArray(events)}, {"device.json", traceOfTwoKernels()}});
    const Holding remark{"the host sets the pace"};
    CHECK(runCommand({"whatif", inputs / "host.json", "--scale", "ops=0.5"}).out == remark);
    CHECK_FALSE(runCommand({"whatif", inputs / "device.json", "--scale", "ops=1"}).out == remark);
}

TEST_CASE("whatif takes a change that it cannot read for a usage error", "[app]")
{
    const Scratch inputs(whatIfInputs());
    for (const char* change : {"ops", "ops=", "ops=half", "ops=0.5x", "ops=-1", "ops=nan", "ops=inf",
                               "ops=1001", "=0.5", "kernels=0.5", "type=0.5", "type:=0.5", "ops:gemm=0.5"}) {
        CAPTURE(change);
        const CommandResult result = runCommand({"whatif", inputs / "trace.json", "--scale", change});
        CHECK(result.status == 2);
        CHECK(result.out.empty());
    }
    const CommandResult unknown = runCommand({"whatif", inputs / "trace.json", "--remove", "type:Cast"});
    CHECK(unknown.status == 2);
    CHECK(unknown.err == Holding{"gemm"});
}

TEST_CASE("whatif and the plan refuse to estimate a step that waits for something unrecorded", "[app]")
{
    const Scratch inputs(whatIfInputs());
    const nlohmann::json answer = jsonOf({"whatif", inputs / "late.json", "--scale", "ops=0.5"});
    CHECK(answer.at("method") == "none");
    CHECK(answer.at("reason").get<std::string>() == Holding{"33 %"});
    CHECK(answer.at("path_ns").at("unexplained") == 500'000);
    CHECK_FALSE(answer.contains("step_after_ns"));
    CHECK_FALSE(answer.contains("gain_ns"));
    CHECK(jsonOf({"diagnose", inputs / "late.json"}).at("plan").empty());
    CHECK(jsonOf({"diagnose", inputs / "trace.json"}).at("plan").at(0).at("gain_ns") == 150'000);
}

TEST_CASE("without launches whatif sums the ops, and knows nothing of the host", "[app]")
{
    const Scratch inputs(whatIfInputs());
    const nlohmann::json sum = jsonOf({"whatif", inputs / "kernel_details.csv", "--remove", "type:Cast"});
    CHECK(sum.at("method") == "sum");
    CHECK(sum.at("step_ns") == 1'000'000);
    CHECK(sum.at("gain_ns") == 400'000);
    CHECK_FALSE(sum.contains("path_ns"));
    for (const char* change : {"host=0.5", "loader=0.5", "call:aten::mm=0.5", "module:Linear=0.5"}) {
        CAPTURE(change);
        const nlohmann::json answer = jsonOf({"whatif", inputs / "kernel_details.csv", "--scale", change});
        CHECK(answer.at("method") == "none");
        CHECK(answer.contains("reason"));
    }
}

TEST_CASE("an estimate has two digits", "[app]")
{
    for (const auto& [time, text] : {std::pair<Nanos, std::string>(0, "0 ns"),
                                     {7, "7 ns"},
                                     {994, "990 ns"},
                                     {996, "1.0 µs"},
                                     {1'249'000, "1.2 ms"},
                                     {2'000'000, "2.0 ms"},
                                     {9'960'000, "10 ms"},
                                     {85'408'724, "85 ms"},
                                     {148'786'100, "150 ms"},
                                     {999'000'000, "1.0 s"},
                                     {12'600'000'000, "13 s"}})
        CHECK(inEnglish(asEstimate(time)) == text);
}

} // namespace npuscope::test
