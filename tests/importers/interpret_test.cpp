#include "support/catch.h"
#include "support/files.h"
#include "support/samples.h"
#include "trace/launch_links.h"

namespace npuscope::test {

namespace {

WholeRun kinetoRun(const std::vector<std::string>& events)
{
    return openFiles(
        {{"trace.json", R"({"schemaVersion":1,"distributedInfo":{"rank":2,"world_size":4},"traceEvents":)" +
                            eventArray(events) + "}"}});
}

} // namespace

TEST_CASE("host slices get their role and the innermost slice that holds them whole", "[importers]")
{
    const WholeRun run =
        kinetoRun({slice("user_annotation", "ProfilerStep#1", 1, 1, 0, 100),
                   slice("python_function", "nn.Module: Linear_0", 1, 1, 10, 40),
                   slice("python_function", "linear.py(9): forward", 1, 1, 11, 38),
                   slice("cpu_op", "aten::linear", 1, 1, 12, 30,
                         R"("Input Dims":[[8,16],[4,16],[]],"Input type":["c10::BFloat16","float",""])"),
                   slice("cuda_runtime", "cudaLaunchKernel", 1, 1, 20, 5, R"("correlation":7)"),
                   slice("cuda_runtime", "cudaStreamSynchronize", 1, 1, 45, 20),
                   slice("kernel", "gemm", 0, 7, 30, 5, R"("correlation":7,"device":0,"stream":7)")});
    const DeviceRef device = run.devices().at(0);
    const SliceTable& slices = device.capture->tracks.at(0).slices;
    using enum SliceRole;
    CHECK(slices.role.values() == std::vector{StepMark, Module, Frame, FrameworkOp, Launch, Synchronize});
    CHECK(slices.parentOf(0) == std::nullopt);
    CHECK(slices.parentOf(4) == 3U);
    // It starts inside the module but outlasts it.
    CHECK(slices.parentOf(5) == 0U);
    CHECK(device->framework == Framework::PyTorch);
    CHECK(device.capture->tensors.tensorsOf(device->ops.frameworkInputs(0)) ==
          std::vector<Tensor>{{{8, 16}, ElementType::BFloat16}, {{4, 16}, ElementType::Float32}});
}

TEST_CASE("an op table's tensors get sizes, types and layouts", "[importers]")
{
    const DeviceRef device =
        openFiles(
            {{"ops.csv",
              "Name,Start Time(us),Duration(us),Input Shapes,Input Data Types,Input Formats\n"
              "a,1,2,\"2,3,16,16;;-1\",DT_BF16;DT_UNDEFINED;DT_FLOAT8_E4M3FN,FRACTAL_NZ;NULL;FORMAT_ND\n"}})
            .devices()
            .at(0);
    CHECK(device.capture->tensors.tensorsOf(device->ops.inputs[0]) ==
          std::vector<Tensor>{{{2, 3, 16, 16}, ElementType::BFloat16, Layout::BlockedMatrix},
                              {{}, ElementType::Absent},
                              {{-1}, ElementType::Float8, Layout::Plain}});
}

TEST_CASE("a collective gets its kind, group, bytes and peers from PyTorch's arguments", "[importers]")
{
    const std::string group =
        R"("device":0,"stream":7,"Process Group Name":"3","Process Group Description":"dp","Process Group Ranks":"[0, 2, 3]",)";
    const DeviceRef device =
        kinetoRun({slice("kernel", "ncclDevKernel_ReduceScatter_Sum_bf16", 0, 7, 10, 5,
                         group + R"("In msg nelems":6000000000,"dtype":"BFloat16")"),
                   slice("kernel", "ncclDevKernel_SendRecv", 0, 7, 20, 5,
                         group + R"("Collective name":"send","Dst Rank":3)"),
                   slice("kernel", "ncclDevKernel_SendRecv", 0, 7, 30, 5, group + R"("dtype":"Float")")})
            .devices()
            .at(0);
    const std::vector<Collective>& all = device->collectives;
    REQUIRE(all.size() == 3);
    CHECK(all[0].kind == CollectiveKind::ReduceScatter);
    CHECK(all[0].bytes == 12'000'000'000);
    CHECK(groupOf(*device.capture, all[0])->role == "dp");
    CHECK(peersOf(device, all[0]) == std::vector{0, 3});
    CHECK(all[1].kind == CollectiveKind::Send);
    CHECK(peersOf(device, all[1]) == std::vector{3});
    CHECK(all[2].bytes == std::nullopt);
    CHECK(peersOf(device, all[2]).empty());
}

TEST_CASE("an Ascend collective finds its group by the hash in its name", "[importers]")
{
    const DeviceRef device =
        openFiles(
            {{"a_ascend_pt/profiler_info_0.json", R"({"rank_id":0})"},
             {"a_ascend_pt/profiler_metadata.json",
              R"({"parallel_group_info":{"group_name_19":{"group_name":"pp","global_ranks":[0,2]},"group_name_5":{"group_name":"dp_cp","global_ranks":[0,1]}}})"},
             {"a_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv",
              "Name,Type,Accelerator Core,Start "
              "Time(us),Duration(us)\nhcom_batchSendRecv__128_4_1,hcom_batchSendRecv_,HCCL,1,2\nhcom_allGather_"
              "_097_1_1,hcom_allGather_,HCCL,5,2\n"}})
            .devices()
            .at(0);
    REQUIRE(device->collectives.size() == 2);
    CHECK(device->collectives[0].kind == CollectiveKind::SendReceive);
    CHECK(groupOf(*device.capture, device->collectives[0])->role == "pp");
    CHECK(peersOf(device, device->collectives[0]) == std::vector{2});
    CHECK(peersOf(device, device->collectives[1]) == std::vector{1});
}

} // namespace npuscope::test
