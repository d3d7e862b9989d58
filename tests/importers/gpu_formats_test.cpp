#include "support/catch.h"
#include "support/property.h"
#include "support/samples.h"

namespace npuscope::test {
namespace {

std::string varint(std::uint64_t value)
{
    return value < 128 ? std::string(1, static_cast<char>(value))
                       : static_cast<char>(value | 128) + varint(value >> 7);
}

std::string field(std::uint64_t number, std::uint64_t value)
{
    return varint(number << 3) + varint(value);
}

std::string field(std::uint64_t number, const std::string& bytes)
{
    return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
}

std::string namedId(std::uint64_t map, std::uint64_t id, const std::string& name)
{
    return field(map, field(1, id) + field(2, field(1, id) + field(2, name)));
}

std::string xevent(std::uint64_t kind, std::uint64_t nanos, std::uint64_t picos, const std::string& stats = {})
{
    return field(4, field(1, kind) + field(2, nanos * 1000) + field(3, picos) + stats);
}

const std::string devicePlane =
    field(1, field(2, "/device:GPU:1") +
                 field(3, field(2, "Stream #7(Compute)") + field(3, 1000) +
                              xevent(1, 10, 5999, field(4, field(1, 1) + field(7, 2))) + xevent(2, 30, 2000)) +
                 field(3, field(2, "XLA Ops") + xevent(1, 1010, 5000)) + namedId(4, 1, "gemm") +
                 namedId(4, 2, "MemcpyH2D") + namedId(5, 1, "tf_op") + namedId(5, 2, "dense/MatMul:MatMul"));
const std::string hostPlane =
    field(1, field(2, "/host:CPU") +
                 field(3, field(2, "python") + xevent(1, 1000, 100'000, field(4, field(1, 1) + field(4, 3))) +
                              xevent(2, 1005, 0,
                                     field(4, field(1, 2) + field(5, "GPU_1_bfc")) +
                                         field(4, field(1, 3) + field(4, 512)))) +
                 namedId(4, 1, "train") + namedId(4, 2, "MemoryAllocation") + namedId(5, 1, "step_num") +
                 namedId(5, 2, "allocator_name") + namedId(5, 3, "bytes_allocated"));

} // namespace

TEST_CASE("XPlane: stream lines hold the ops, and the file wins over its JSON", "[importers]")
{
    const WholeRun run = openFiles({{"h.xplane.pb", devicePlane + hostPlane},
                                    {"h.trace.json.gz", gzipped(eventArray({slice("", "a", 1, 1, 1, 1)}))}});
    CHECK(opLines(run) == Lines{"gemm gpu_kernel 0+5", "MemcpyH2D memory 20+2"});
    const DeviceRef device = run.devices().at(0);
    CHECK(device->id == 1);
    CHECK(device.text(device->ops.frameworkOp[0]) == "dense/MatMul");
    CHECK(device->steps.at(0).number == 3);
    CHECK(device->memory.peakBytes == 512);
    CHECK(opLines(openFiles({{"h.xplane.pb.gz", gzipped(devicePlane + hostPlane)}})) == opLines(run));
    CHECK(holds([&] {
        const WholeRun cut = openFiles(
            {{"h", devicePlane + hostPlane.substr(0, anyBetween<std::size_t>(1, hostPlane.size() - 1))}});
        RC_ASSERT(opLines(cut) == opLines(run));
        RC_ASSERT(!cut.complete());
    }));
}

TEST_CASE("TensorFlow 1: each event counts once, on the stream that repeats it", "[importers]")
{
    const auto op = [](std::string_view name, int pid, int start) {
        return slice("Op", name, pid, 0, start, 2, R"("name":"net/a")");
    };
    const WholeRun run = openFiles(
        {{"timeline.json", eventArray({processName(1, "/device:GPU:0/stream:all Compute"),
                                       processName(2, "/device:GPU:0/memcpy Compute"),
                                       processName(3, "/device:GPU:0/stream:15 Compute"),
                                       processName(4, "/job:localhost/device:GPU:0 Compute"),
                                       op("Conv2D", 1, 10), op("Conv2D", 3, 10), op("ConcatV2", 2, 20),
                                       op("ConcatV2", 3, 20), op("Conv2D", 4, 5)})}});
    CHECK(opLines(run) == Lines{"Conv2D gpu_kernel 0+2000", "ConcatV2 memory 10000+2000"});
    const DeviceRef device = run.devices().at(0);
    CHECK(device.text(device->ops.name[0]) == "net/a");
    CHECK(device.text(device->ops.stream[1]) == "Stream 15");
    CHECK(device->ops.launch[0]);
}

TEST_CASE("Paddle: durations leave the names, and its own keys give links, shapes and memory", "[importers]")
{
    const WholeRun run = openFiles(
        {{"a.json",
          eventArray(
              {slice("ProfileStep", "ProfileStep#4[0.100 ms]", 9, 1, 1, 100),
               slice("Operator", "relu[20.000 us]", 9, 1, 5, 20, R"("input_shapes":{"X":[[8,3]],"Y":[[3]]})"),
               slice("CudaRuntime", "cudaLaunchKernel[2.000 us]", 9, 1, 10, 2, R"("correlation id":6)"),
               slice("Kernel", "k[3][1.500 us]", 0, 7, 30, 1.5, R"("correlation id":6)"),
               slice("Kernel", "k[3][2.000 us]", 0, 7, 40, 2),
               event("i", "[memory]", "9", "1", "8",
                     R"j("args":{"place":"Place(gpu:0)","current_allocated":64})j")})}});
    CHECK(opLines(run) == Lines{"k[3] gpu_kernel 0+1500", "k[3] gpu_kernel 10000+2000"});
    const DeviceRef device = run.devices().at(0);
    CHECK(device.text(device->ops.frameworkOp[0]) == "relu");
    CHECK(device.text(device->ops.shapes(0)) == "8,3;3");
    CHECK(device->steps.at(0).number == 4);
    CHECK(device->memory.peakBytes == 64);
}

TEST_CASE("MindSpore GPU: starts are nanoseconds and durations microseconds", "[importers]")
{
    const WholeRun run =
        openFiles({{"activity_execute_timestamp_2.txt", "Memset;7;9000;1\nk<a;b>;7;5000;2.5\nbroken\n"},
                   {"gpu_op_execute_timestamp_2.txt", "Default/MatMul-op0;GpuOps;4000,3 20000,1 \n"}});
    CHECK(opLines(run) == Lines{"k<a;b> gpu_kernel 0+2500", "Memset memory 4000+1000"});
    CHECK(problemLines(run) == Lines{"bad-record×1"});
    CHECK(run.devices().at(0)->rank == 2);
    CHECK(run.devices().at(0).text(run.devices().at(0)->ops.frameworkType[0]) == "MatMul");
}

} // namespace npuscope::test
