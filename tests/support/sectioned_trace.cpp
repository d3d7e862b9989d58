#include "support/sectioned_trace.h"

#include "support/samples.h"

namespace npuscope::test {

std::string sectionedTrace()
{
    constexpr int rounds = 12'000;
    const auto startOf = [](int round) { return 1e6 + 50.0 * round; };
    std::vector<std::string> events;
    events.reserve(3 * rounds + 4);
    for (int round = 0; round < rounds; ++round)
        events.push_back(slice("cpu_op", "aten::mm", 1, 1, startOf(round), 5));
    events.insert(events.end(),
                  {processName(2, "Ascend Hardware"), processName(3, "HCCL"), threadName(3, 1, "Communication"),
                   slice("", "hcom_allReduce__1_0_1", 3, 1, startOf(0), 40.0 * rounds)});
    for (int round = 0; round < rounds; ++round) {
        events.push_back(slice("", "MatMul", 2, 1, startOf(round) + 5, 30, R"("Task Type":"AI_CORE")"));
        events.push_back(slice("", "TopK", 2, 1, startOf(round) + 35, 10, R"("Task Type":"AI_CPU")"));
    }
    return eventArray(events);
}

} // namespace npuscope::test
