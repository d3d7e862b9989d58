#include "base/parallel.h"
#include "hotspots/host_hotspots.h"
#include "support/catch.h"
#include "support/samples.h"

#include <fmt/format.h>

namespace npuscope::test {

namespace {

/// That many launches make a trace whose linking is shared among threads.
constexpr int launchCount = 10'100;

/// Two host threads take turns. Each launch lies in a product of one of three sizes, inside `aten::linear`.
int threadOfLaunch(int launch)
{
    return 1 + launch % 2;
}

int sizeOfLaunch(int launch)
{
    return 16 << launch % 3;
}

void addCallsAround(std::vector<std::string>& events, int launch)
{
    const std::string inputs = fmt::format(
        R"("Input Dims":[[{0},{0}],[{0},{0}]],"Input type":["float","float"])", sizeOfLaunch(launch));
    events.push_back(slice("cpu_op", "aten::linear", 9, threadOfLaunch(launch), 100.0 * launch, 50, inputs));
    events.push_back(slice("cpu_op", "aten::mm", 9, threadOfLaunch(launch), 100.0 * launch + 5, 40, inputs));
    // A lane of this length counts as long.
    events.push_back(slice("cpu_op", "aten::t", 9, 1, 100.0 * launch + 60, 5));
}

/// Counts the ops that have the calls and the shapes of their own launch.
int countLinkedOps(const DeviceRef& device)
{
    const OpTable& ops = device->ops;
    int linked = 0;
    for (Row op = 0; op < ops.size(); ++op) {
        const int launch = static_cast<int>(op);
        const bool hasOwnCall = ops.frameworkCall[op] &&
                                device.capture->rangeOf(ops.frameworkCall[op]).start == Nanos{100'000} * launch;
        if (hasOwnCall && device.text(ops.frameworkOp[op]) == "aten::linear" &&
            device.text(ops.frameworkShapes[op]) == fmt::format("{0},{0};{0},{0}", sizeOfLaunch(launch)))
            ++linked;
    }
    return linked;
}

WholeRun openOnFourThreads(const std::vector<std::string>& events)
{
    setThreadCount(4);
    WholeRun run = openFiles({{"trace.json", eventArray(events)}});
    setThreadCount(0);
    return run;
}

} // namespace

TEST_CASE("each kernel of a large GPU trace gets the calls and the work of its launch", "[importers][threads]")
{
    std::vector<std::string> events;
    for (int launch = 0; launch < launchCount; ++launch) {
        const std::string link = fmt::format(R"("correlation":{})", launch + 1);
        addCallsAround(events, launch);
        events.push_back(
            slice("cuda_runtime", "cudaLaunchKernel", 9, threadOfLaunch(launch), 100.0 * launch + 10, 5, link));
        events.push_back(slice("kernel", "sgemm", 0, 7, 100.0 * launch + 20, 30, link));
    }
    const WholeRun run = openOnFourThreads(events);
    const DeviceRef device = run.devices().at(0);
    CHECK(countLinkedOps(device) == launchCount);
    int withOwnWork = 0;
    for (Row op = 0; op < device->ops.size(); ++op) {
        const double size = sizeOfLaunch(static_cast<int>(op));
        if (const Work* work = device->workOf(op); work && work->flops == 2 * size * size * size)
            ++withOwnWork;
    }
    CHECK(withOwnWork == launchCount);

    // The 70 µs between two kernels are split into more than one portion, and none may be lost.
    setThreadCount(4);
    const DeviceFigures figures(device, {});
    const std::vector<IdleCause> causes = findIdleCauses(figures, figures.windowRanges);
    setThreadCount(0);
    std::map<std::string, Nanos> byCall;
    Nanos idle = 0;
    for (const IdleCause& cause : causes) {
        idle += cause.tally.time;
        byCall[cause.call] += cause.tally.time;
    }
    byCall.erase("");
    CHECK(idle == Nanos{70'000} * (launchCount - 1));
    CHECK(byCall.contains("aten::linear"));
    CHECK(byCall == sumIdleTimeByCall(figures, figures.windowRanges));
}

TEST_CASE("each op of a large Ascend trace gets the calls of its launch", "[importers][threads]")
{
    std::vector<std::string> events{processName(3, "Ascend Hardware")};
    for (int launch = 0; launch < launchCount; ++launch) {
        const std::string flow = fmt::format(R"("cat":"async_npu","id":{})", launch + 1);
        addCallsAround(events, launch);
        events.push_back(slice("", "MatMul", 3, 2, 100.0 * launch + 20, 30, R"("Task Type":"AI_CORE")"));
        events.push_back(event("s", "link", "9", std::to_string(threadOfLaunch(launch)),
                               std::to_string(100 * launch + 10), flow));
        events.push_back(event("f", "link", "3", "2", std::to_string(100 * launch + 20), flow));
    }
    CHECK(countLinkedOps(openOnFourThreads(events).devices().at(0)) == launchCount);
}

} // namespace npuscope::test
