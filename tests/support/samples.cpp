#include "support/samples.h"

#include <fmt/format.h>

namespace npuscope::test {

std::string event(std::string_view phase, std::string_view name, std::string_view pid, std::string_view tid,
                  std::string_view time, std::string_view rest)
{
    return fmt::format(R"({{"ph":"{}","name":"{}","pid":{},"tid":{},"ts":{}{}{}}})", phase, name, pid, tid,
                       time, rest.empty() ? "" : ",", rest);
}

std::string slice(std::string_view category, std::string_view name, int pid, int tid, double start,
                  double duration, std::string_view args)
{
    return event("X", name, std::to_string(pid), std::to_string(tid), fmt::format("{:.3f}", start),
                 fmt::format(R"("dur":{:.3f},"cat":"{}","args":{{{}}})", duration, category, args));
}

std::string processName(int pid, std::string_view name)
{
    return event("M", "process_name", std::to_string(pid), "0", "0",
                 fmt::format(R"("args":{{"name":"{}"}})", name));
}

std::string threadName(int pid, int tid, std::string_view name)
{
    return event("M", "thread_name", std::to_string(pid), std::to_string(tid), "0",
                 fmt::format(R"("args":{{"name":"{}"}})", name));
}

std::string eventArray(const std::vector<std::string>& events)
{
    return fmt::format("[{}]", fmt::join(events, ",\n"));
}

Lines edgeLines(const Capture& capture, EdgeKind kind)
{
    const auto nameOfSlice = [&](EventId event) {
        return std::string(capture.strings[capture.tracks[event.owner].slices.name[event.row]]);
    };
    Lines lines;
    for (const EdgeTable* table : {&launchEdgesOf(capture), &flowEdgesOf(capture)}) {
        for (const Edge& edge : table->leaving({}, EventId::ofOp(0, 0))) {
            if (edge.kind == kind)
                lines.push_back(nameOfSlice(edge.from) + " > " + nameOfSlice(edge.to));
        }
    }
    return lines;
}

Files torchNpuFiles(int rank, int lateBy)
{
    constexpr int python = 7;
    constexpr int hardware = 3;
    constexpr int hccl = 5;
    std::string table =
        "Step Id,Stream ID,Name,Type,Accelerator Core,Start Time(us),Duration(us),Input Shapes,Input Data "
        "Types,aicore_time(us),aic_total_cycles,aic_mac_ratio,aic_mte2_ratio\n";
    std::vector<std::string> events{processName(python, "Python"),
                                    threadName(python, 1, "Thread 1"),
                                    processName(hardware, "Ascend Hardware"),
                                    threadName(hardware, 2, "Stream 2"),
                                    processName(hccl, "HCCL"),
                                    threadName(hccl, 0, "Group 0 Communication")};
    for (int step = 1; step <= 3; ++step) {
        const int origin = 1'000'000 + (step - 1) * 1000;
        const auto addOp = [&](const std::string& name, std::string_view type, std::string_view unit, int start,
                               int duration, std::string_view rest, int launchedAt) {
            const bool collective = unit == "HCCL";
            table += fmt::format("{},{},{},{},{},{},{},{}\n", step, collective ? "N/A" : "2", name, type, unit,
                                 origin + start, duration, rest);
            events.push_back(slice("", name, collective ? hccl : hardware, collective ? 0 : 2, origin + start,
                                   duration, fmt::format(R"("Task Type":"{}")", unit)));
            const std::string link = fmt::format(R"("cat":"async_npu","id":{})", origin + start);
            if (!collective) {
                events.push_back(event("s", "link", "7", "1", std::to_string(origin + launchedAt), link));
                events.push_back(event("f", "link", "3", "2", std::to_string(origin + start), link));
            }
        };
        events.push_back(slice("cpu_op", fmt::format("ProfilerStep#{}", step), python, 1, origin, 1000));
        events.push_back(slice(
            "cpu_op", "aten::conv2d", python, 1, origin + 10, 80,
            R"j("Input Dims":"8,3,32,32;\r\n16,3,3,3","Call stack":"/env/site-packages/torch/nn/conv.py(4): forward;\r\n/work/model.py(12): forward;\r\n/work/train.py(3): main")j"));
        events.push_back(slice("cpu_op", "aclnnConv", python, 1, origin + 20, 60));
        events.push_back(slice("cpu_op", "aten::cat", python, 1, origin + 110, 40));
        events.push_back(slice("cpu_op", "aten::item", python, 1, origin + 520, 160));
        addOp("trans_TransData_0", "TransData", "AI_CORE", 100, 20, R"("""8,3,32,32""",FLOAT,19,100,0,0.9)",
              20);
        addOp("Conv2D1", "Conv2D", "AI_CORE", 130, 200,
              R"("""8,1,32,32,16;9,1,16,16""",FLOAT16;FLOAT16,190,100,0.8,0.3)", 20);
        addOp("Cast2", "Cast", "AI_CORE", 340, 10, R"("""8""",FLOAT,9,100,0,0.5)", 110);
        addOp("Cast3", "Cast", "AI_CPU", 400, 100, R"("""8""",INT64,N/A,N/A,N/A,N/A)", 110);
        addOp(fmt::format("hcom_allReduce__1_{}_1", step), "hcom_allReduce_", "HCCL", 700 + lateBy,
              200 - lateBy, "N/A,N/A,N/A,N/A,N/A,N/A", 0);
    }
    for (const int step : {0, 1, 2})
        events.push_back(event("C", "AI Core Freq", "3", "0", std::to_string(1'000'000 + step * 1000),
                               fmt::format(R"("args":{{"MHz":{}}})", 1800 - step * 400)));
    const std::string root = fmt::format("rank{}_ascend_pt/", rank);
    const std::string output = root + "ASCEND_PROFILER_OUTPUT/";
    return {
        {root + fmt::format("profiler_info_{}.json", rank), fmt::format(R"({{"rank_id":"{}"}})", rank)},
        {output + "kernel_details.csv", table},
        {output + "trace_view.json", eventArray(events)},
        {output + "memory_record.csv",
         "Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type\n"
         "PTA,1000010,1,4,NPU:0\nPTA,1000100,3,4,NPU:0\nAPP,1000150,,9,NPU:0\nPTA,1000400,1,4,NPU:0\n"},
        {output + "operator_memory.csv", "Name,Size(KB),Allocation Time(us),Release Time(us),Device Type\n"
                                         "aten::empty,512,1000010,,NPU:0\naten::conv2d,2048,1000100,1000400,"
                                         "NPU:0\naten::cat,64,1000500,,NPU:0\n"},
        {output + "communication.json",
         R"j({"step1":{"collective":{"hcom_allReduce__1_1_1@9":{"Communication Time Info":{"Transit Time(ms)":0.05},)j"
         R"j("Communication Bandwidth Info":{"HCCS":{"Transit Size(MB)":1},"SDMA":{"Transit Size(MB)":1}}}}}})j"},
    };
}

Files torchNpuJob(int ranks)
{
    Files files;
    for (int rank = 0; rank < ranks; ++rank)
        files.merge(torchNpuFiles(rank, rank == 1 ? 120 : 0));
    return files;
}

std::string gpuRank(int rank)
{
    return R"({"schemaVersion":1,"distributedInfo":{"rank":)" + std::to_string(rank) + R"(},"traceEvents":)" +
           eventArray({slice("kernel", "k", 0, 7, 10, 5)}) + "}";
}

std::string tracedModel()
{
    std::vector<std::string> events{slice("user_annotation", "ProfilerStep#1", 9, 9, 0, 10'000),
                                    slice("python_function", "net.py(5): train", 9, 9, 1, 9000),
                                    slice("python_function", "nn.Module: Net_0", 9, 9, 10, 400),
                                    slice("cpu_op", "aten::item", 9, 9, 2000, 6000)};
    int correlation = 0;
    const auto launch = [&](int thread, double at, std::string_view kernel, double duration) {
        const std::string link = R"("correlation":)" + std::to_string(++correlation);
        events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 9, thread, at, 2, link));
        events.push_back(slice("kernel", kernel, 0, 7, at + 5, duration, link + R"(,"device":0,"stream":7)"));
    };
    for (const int layer : {0, 1}) {
        events.push_back(
            slice("python_function", "nn.Module: Linear_" + std::to_string(layer), 9, 9, 20 + 100 * layer, 80));
        events.push_back(
            slice("cpu_op", "aten::mm", 9, 9, 30 + 100 * layer, 60,
                  R"("Input Dims":[[1024,1024],[1024,1024]],"Input type":["c10::Half","c10::Half"])"));
    }
    launch(9, 40, "gemm", 10);
    launch(9, 140, "gemm", 15);
    launch(9, 160, "splitKreduce", 5);
    events.push_back(slice("python_function", "nn.Module: ReLU_0", 9, 9, 300, 50));
    launch(9, 310, "elementwise", 7);
    launch(9, 500, "reduce", 3);
    events.push_back(slice("kernel", "fill", 0, 7, 600, 2, R"("device":0,"stream":7)"));

    events.push_back(slice("cpu_op", "autograd::engine::evaluate_function: MmBackward0", 9, 10, 1000, 100));
    events.push_back(slice("cpu_op", "MmBackward0", 9, 10, 1001, 90));
    events.push_back(event("s", "fwdbwd", "9", "9", "30", R"("cat":"fwdbwd","id":1)"));
    events.push_back(event("f", "fwdbwd", "9", "10", "1001", R"("cat":"fwdbwd","id":1,"bp":"e")"));
    launch(10, 1010, "backward_kernel", 30);
    launch(9, 8500, "ncclDevKernel_AllReduce", 50);
    return R"({"schemaVersion":1,"deviceProperties":[{"id":0,"name":"NVIDIA H100 80GB HBM3","numSms":132}],"traceEvents":)" +
           eventArray(events) + "}";
}

} // namespace npuscope::test
