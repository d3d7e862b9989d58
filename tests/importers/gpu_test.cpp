#include "frameworks/pytorch_calls.h"
#include "support/catch.h"
#include "support/samples.h"

namespace npuscope::test {

TEST_CASE("Kineto: kernels, copies and collectives are ops; waits and annotations are not", "[importers]")
{
    const std::string onGpu2 = R"("device":2,"stream":7)";
    const auto memory = [](int time, int change, int total) {
        return event("i", "[memory]", "9", "9", std::to_string(time),
                     R"("args":{"Device Type":6,"Device Id":0,"Addr":64,"Bytes":)" + std::to_string(change) +
                         R"(,"Total Allocated":)" + std::to_string(total) + "}");
    };
    const WholeRun run = openFiles(
        {{"a.json",
          R"({"schemaVersion":1,"distributedInfo":{"rank":3,"world_size":8},"traceEvents":)" +
              eventArray({slice("user_annotation", "ProfilerStep#6", 9, 9, 0, 100),
                          slice("gpu_user_annotation", "ProfilerStep#6", 2, 7, 20, 30),
                          slice("cpu_op", "aten::linear", 9, 9, 1, 10, R"("Input Dims":[[32,9216],[4096],[]])"),
                          slice("cpu_op", "aten::addmm", 9, 9, 2, 8),
                          slice("cuda_runtime", "cudaLaunchKernel", 9, 9, 3, 1, R"("correlation":5)"),
                          memory(4, 500, 900), memory(8, -500, 400),
                          slice("kernel", "gemm", 0, 0, 20, 5, onGpu2 + R"(,"correlation":5)"),
                          slice("kernel", "ncclDevKernel_AllReduce", 0, 0, 25, 5, onGpu2),
                          slice("gpu_memcpy", "Memcpy HtoD", 0, 0, 30, 1, onGpu2),
                          slice("cuda_sync", "Stream Sync", 0, 0, 31, 9, onGpu2)}) +
              "}"}});
    CHECK(opLines(run) == Lines{"gemm gpu_kernel 0+5000", "ncclDevKernel_AllReduce communication 5000+5000",
                                "Memcpy HtoD memory 10000+1000"});
    const DeviceRef device = run.devices().front();
    CHECK(std::tuple(run.format(), device->id, device->rank, device.capture->worldSize) ==
          std::tuple("kineto", 2, 3, 8));
    REQUIRE(device->steps.size() == 1);
    CHECK(std::pair(device->steps[0].number, device->steps[0].duration) ==
          std::pair<std::int64_t, Nanos>(6, 100'000));
    CHECK(device.text(device->ops.frameworkOp[0]) == "aten::linear");
    CHECK(device.text(device->ops.shapes(0)) == "32,9216;4096");
    CHECK_FALSE(device->ops.launch[1]);
    CHECK(device->memory.peakBytes == 900);
    CHECK(device->memory.allocations.at(0).until == 8'000);
}

TEST_CASE("Kineto of 2021: other categories, and text for ids", "[importers]")
{
    const WholeRun run = openFiles(
        {{"a.json", eventArray({event("X", "aten::relu", "9", "\"9\"", "1", R"("dur":9,"cat":"Operator")"),
                                event("X", "launch", "9", "9", "2",
                                      R"("dur":1,"cat":"Runtime","args":{"correlation":1})"),
                                event("X", "relu", "1", "\"stream 13\"", "5",
                                      R"("dur":2,"cat":"Kernel","args":{"correlation":1})")})}});
    const DeviceRef device = run.devices().at(0);
    CHECK(std::tuple(device->id, device.text(device->ops.stream[0]), device.text(device->ops.frameworkOp[0])) ==
          std::tuple(1, "Stream 13", "aten::relu"));
}

TEST_CASE("a host-only trace has steps and lanes but no device", "[importers]")
{
    const WholeRun run =
        openFiles({{"a.json", eventArray({slice("user_annotation", "ProfilerStep#1", 9, 9, 0, 100)})}});
    CHECK(run.devices().empty());
    CHECK(run.whole[0]->hostSteps.size() == 1);
}

TEST_CASE("TensorFlow 2: only stream lines hold ops, and only host events are steps", "[importers]")
{
    const WholeRun run = openFiles(
        {{"a.json", eventArray({slice("", "sgemm", 1, 19, 10, 4,
                                      R"("annotation":"net/dense/MatMul:MatMul#id=3#","correlation_id":"8")"),
                                slice("", "MemcpyH2D", 1, 19, 20, 1), slice("", "MatMul", 1, 50, 10, 4),
                                slice("", "0", 1, 51, 10, 11, R"("step_num":"1")"),
                                slice("", "train", 2, 1, 0, 30, R"("step_num":"500")"),
                                slice("", "sgemm", 2, 1, 5, 1, R"("correlation_id":"8")"),
                                processName(1, "host /device:GPU:3"), processName(2, "/host:CPU"),
                                threadName(1, 19, "Stream #19(Compute)"), threadName(1, 50, "TensorFlow Ops"),
                                threadName(1, 51, "Steps")})}});
    CHECK(opLines(run) == Lines{"sgemm gpu_kernel 0+4000", "MemcpyH2D memory 10000+1000"});
    const DeviceRef device = run.devices().front();
    CHECK(std::tuple(device->id, device->steps.size(), device->steps[0].number) == std::tuple(3, 1U, 500));
    CHECK(device.text(device->ops.frameworkOp[0]) == "net/dense/MatMul");
    CHECK(device->ops.launch[0]);
}

TEST_CASE("both vendors' input dimensions get one spelling", "[importers]")
{
    CHECK(shapesFromInputDims("[[32, 9216], [], [4096], []]") == "32,9216;;4096");
    CHECK(shapesFromInputDims("32,9216;\r\n;\r\n4096;\r\n") == "32,9216;;4096");
    CHECK(shapesFromInputDims("[[[2,3],[4,5]],[]]") == "2,3;4,5");
}

} // namespace npuscope::test
