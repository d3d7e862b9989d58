#include "support/layered_trace.h"

#include "support/samples.h"

#include <fmt/format.h>

namespace npuscope::test {

std::string layeredTrace(const std::vector<LayerCall>& calls)
{
    std::vector<std::string> events{
        slice("user_annotation", "ProfilerStep#1", 1, 1, 500, 1000.0 * static_cast<double>(calls.size() + 1))};
    for (std::size_t index = 0; index < calls.size(); ++index) {
        const LayerCall& call = calls[index];
        const double start = 1000.0 * static_cast<double>(index + 1);
        if (!call.range.empty() && (index == 0 || calls[index - 1].range != call.range))
            events.push_back(
                slice("user_annotation", call.range, 1, 1, start - 1,
                      1000.0 * static_cast<double>(std::ranges::count(calls, call.range, &LayerCall::range))));
        for (double depth = 0; const std::string& name : call.modules) {
            events.push_back(slice("python_function", "torch/nn/modules/module.py(1): _call_impl", 1, 1,
                                   start + depth, 100 - 2 * depth));
            events.push_back(
                slice("python_function", "nn.Module: " + name, 1, 1, start + depth + 1, 98 - 2 * depth));
            depth += 2;
        }
        const std::string link = fmt::format(R"("correlation":{})", index + 1);
        events.push_back(slice(
            "cpu_op", call.op, 1, 1, start + 30, 20,
            call.rows == 0
                ? ""
                : fmt::format(
                      R"("Input Dims":[[{},1024],[1024,1024]],"Input type":["c10::BFloat16","c10::BFloat16"])",
                      call.rows)));
        events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 1, 1, start + 35, 5, link));
        events.push_back(slice("kernel", call.kernel, 0, 7, start + 50, call.duration, link));
    }
    return R"({"schemaVersion":1,"deviceProperties":[{"id":0,"name":"NVIDIA H100 80GB HBM3","numSms":132}],"traceEvents":)" +
           eventArray(events) + "}";
}

std::vector<LayerCall> twoBlocks(int linearMicros, int rows, bool trains)
{
    std::vector<LayerCall> calls{{{"Net_0"}, "aten::add", "add_kernel", 10, 0, "forward"}};
    for (const std::string number : {"0", "1"}) {
        calls.push_back({{"Net_0", "Block_" + number, "Linear_" + number},
                         "aten::mm",
                         fmt::format("gemm_{}", linearMicros),
                         linearMicros,
                         rows,
                         "forward"});
        calls.push_back({{"Net_0", "Block_" + number, "Norm_" + number},
                         "aten::layer_norm",
                         "layer_norm_kernel",
                         40,
                         0,
                         "forward"});
    }
    if (trains)
        calls.insert(calls.end(), 4, {{}, "aten::native_layer_norm_backward", "backward_kernel", 500});
    return calls;
}

} // namespace npuscope::test
