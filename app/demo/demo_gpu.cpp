#include "demo/demo_model.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

constexpr int gpuPid = 1;
constexpr int hostPid = 501;
constexpr int computeTid = 7;
constexpr int copyTid = 8;
constexpr int pythonTid = 100;
constexpr int launcherTid = 101;

std::string traceSlice(int pid, int tid, std::string_view name, TimeRange range, std::string_view args)
{
    return fmt::format(R"({{"pid":{},"tid":{},"ts":{},"name":"{}","ph":"X","dur":{},"args":{{{}}}}},)"
                       "\n",
                       pid, tid, exactMicros(range.start), name, exactMicros(range.length()), args);
}

std::string traceNames()
{
    std::string text;
    for (const auto& [pid, name] : {std::pair(gpuPid, "/device:GPU:0"), {hostPid, "/host:CPU"}})
        text += fmt::format(R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":"{}"}}}},)"
                            "\n",
                            pid, name);
    for (const auto& [pid, tid, name] : {std::tuple(gpuPid, computeTid, "Stream #7(Compute)"),
                                         {gpuPid, copyTid, "Stream #8(MemcpyH2D)"},
                                         {hostPid, pythonTid, "python"},
                                         {hostPid, launcherTid, "tf_Compute/101"}})
        text += fmt::format(R"({{"ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":"{}"}}}},)"
                            "\n",
                            pid, tid, name);
    return text;
}

} // namespace

DemoFiles demoGpuFiles(const std::vector<DemoNode>& graph)
{
    Jitter jitter(4);
    std::string text =
        R"({"displayTimeUnit":"ns","metadata":{"highres-ticks":true,"synthetic":true},"traceEvents":[)"
        "\n" +
        traceNames();
    Nanos now = 1'000'000;
    int correlation = 0;
    for (int step = 1; step <= demoSteps; ++step) {
        const Nanos stepStart = now;
        now += jitter(1.6, 0.4);
        const TimeRange copy{now, now + jitter(1.1, 0.05)};
        text += traceSlice(gpuPid, copyTid, "MemcpyH2D", copy, R"("annotation":"IteratorGetNext/_2:_Recv")");
        now = copy.end;
        // The host queues kernels faster than they run.
        Nanos host = copy.start;
        for (const DemoNode& node : graph) {
            if (node.type->gpuMs == 0)
                continue;
            const std::string link = fmt::format(R"("correlation_id":"{}")", ++correlation);
            const TimeRange call{host, host + jitter(0.024, 0.3)};
            text +=
                traceSlice(hostPid, launcherTid, fmt::format("{}:{}", node.name, node.type->name), call, "");
            text += traceSlice(hostPid, launcherTid, node.type->gpuKernel,
                               {call.start + 6'000, call.end - 2'000}, link);
            host = call.end + 3'000;
            now = std::max(now + 1'200, call.end);
            const TimeRange kernel{now, now + jitter(node.type->gpuMs * node.share, 0.05)};
            text += traceSlice(gpuPid, computeTid, node.type->gpuKernel, kernel,
                               fmt::format(R"("annotation":"{}:{}",{})", node.name, node.type->name, link));
            now = kernel.end;
        }
        now += jitter(0.55, 0.2);
        text += traceSlice(hostPid, pythonTid, fmt::format("train {}", step), {stepStart, now},
                           fmt::format(R"("step_num":"{}")", step));
        now += 20'000;
    }
    return {{"plugins/profile/2021_09_30_12_00_00/synthetic.trace.json", text + "{}]}\n"}};
}

} // namespace npuscope
