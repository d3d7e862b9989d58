#include "support/eager_job.h"
#include "support/property.h"
#include "support/samples.h"
#include <fmt/format.h>

namespace npuscope::test {

namespace {

constexpr Nanos jobOrigin = 1'000'000;

} // namespace

Files EagerJob::asText(int rank) const
{
    std::string table = "Stream ID,Task ID,Name,Type,Accelerator Core,Start Time(us),Duration(us)\n";
    std::vector<std::string> events{processName(7, "Python"), processName(3, "Ascend Hardware"),
                                    threadName(3, 2, "Stream 2"), processName(5, "HCCL"),
                                    threadName(5, 2, "Group 0 Communication")};
    for (std::size_t step = 0; step < marks.size(); ++step)
        events.push_back(slice("cpu_op", fmt::format("ProfilerStep#{}", step), 7, 1,
                               static_cast<double>(jobOrigin + marks[step].start),
                               static_cast<double>(marks[step].length())));
    for (std::size_t index = 0; index < kernels.size(); ++index) {
        const auto& [type, unit, launch, start, duration] = kernels[index];
        const int process = unit == "HCCL" ? 5 : 3;
        const std::string link = fmt::format(R"("cat":"async_npu","id":{})", index);
        table += fmt::format("2,{},{},{},{},{},{}\n", index, type, type, unit, jobOrigin + start, duration);
        events.insert(
            events.end(),
            {slice("cpu_op", "aten::call", 7, 1, static_cast<double>(jobOrigin + launch), 2),
             slice("", type, process, 2, static_cast<double>(jobOrigin + start), duration,
                   fmt::format(R"("Task Type":"{}")", unit)),
             event("s", "link", "7", "1", std::to_string(jobOrigin + launch), link),
             event("f", "link", std::to_string(process), "2", std::to_string(jobOrigin + start), link)});
    }
    const std::string root = fmt::format("node_{}_ascend_pt/", rank);
    return {{root + fmt::format("profiler_info_{}.json", rank),
             fmt::format(R"({{"rank_id":{},"config":{{"common_config":{{"with_stack":false}}}}}})", rank)},
            {root + "ASCEND_PROFILER_OUTPUT/kernel_details.csv", table},
            {root + "ASCEND_PROFILER_OUTPUT/trace_view.json", eventArray(events)}};
}

std::string EagerJob::asDatabase() const
{
    std::string sql = R"(BEGIN;
        CREATE TABLE STRING_IDS(id, value);
        INSERT INTO STRING_IDS VALUES (1, 'aten::call');
        CREATE TABLE COMPUTE_TASK_INFO(globalTaskId, name, opType, taskType);
        CREATE TABLE TASK(startNs, endNs, deviceId, streamId, connectionId, globalTaskId, taskType);
        CREATE TABLE COMMUNICATION_OP(opName, opType, startNs, endNs, connectionId);
        CREATE TABLE PYTORCH_API(startNs, endNs, globalTid, name, type, connectionId);
        CREATE TABLE CONNECTION_IDS(id, connectionId);
        CREATE TABLE STEP_TIME(id, startNs, endNs);)";
    const auto nanos = [](Nanos micros) { return (jobOrigin + micros) * 1000; };
    for (std::size_t step = 0; step < marks.size(); ++step)
        sql += fmt::format("INSERT INTO STEP_TIME VALUES ({}, {}, {});", step, nanos(marks[step].start),
                           nanos(marks[step].end));
    for (std::size_t index = 0; index < kernels.size(); ++index) {
        const auto& [type, unit, launch, start, duration] = kernels[index];
        const std::size_t text = 2 + 2 * index;
        sql += fmt::format("INSERT INTO STRING_IDS VALUES ({}, '{}'), ({}, '{}');", text, type, text + 1, unit);
        sql += fmt::format("INSERT INTO PYTORCH_API VALUES ({}, {}, 1, 1, 50001, {});", nanos(launch),
                           nanos(launch + 2), index);
        sql += fmt::format("INSERT INTO CONNECTION_IDS VALUES ({0}, {0});", index);
        sql += fmt::format(fmt::runtime(unit == "HCCL"
                                            ? "INSERT INTO COMMUNICATION_OP VALUES ({1}, {1}, {3}, {4}, {0});"
                                            : "INSERT INTO COMPUTE_TASK_INFO VALUES ({0}, {1}, {1}, {2}); "
                                              "INSERT INTO TASK VALUES ({3}, {4}, 0, 2, {0}, {0}, {2});"),
                           index, text, text + 1, nanos(start), nanos(start + duration));
    }
    return databaseOf(sql + "COMMIT;");
}

EagerJob randomEagerJob()
{
    const std::pair<std::string, std::string> kinds[] = {{"MatMul", "AI_CORE"},
                                                         {"Cast", "AI_VECTOR_CORE"},
                                                         {"TransData", "AI_CORE"},
                                                         {"Index", "AI_CPU"},
                                                         {"hcom_allReduce_", "HCCL"}};
    EagerJob job;
    const int longestKernel = anyBetween(30, 200);
    int host = 0;
    int device = 0;
    for (int step = anyBetween(4, 8); step > 0; --step) {
        const int start = host;
        for (int kernel = 0; kernel < 30; ++kernel) {
            host += anyBetween(3, 90);
            const auto& [type, unit] = kinds[kernel % std::size(kinds)];
            job.kernels.push_back({type, unit, host, std::max(device, host + 5), anyBetween(1, longestKernel)});
            device = job.kernels.back().start + job.kernels.back().duration;
        }
        host += 3;
        job.marks.push_back({start, host});
    }
    return job;
}

} // namespace npuscope::test
