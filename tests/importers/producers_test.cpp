#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"

namespace npuscope::test {
namespace {

std::string rankAtEnd(int rank)
{
    return R"({"schemaVersion":1,"traceEvents":)" + eventArray({slice("kernel", "k", 0, 7, 10, 5)}) +
           std::string(40'000, ' ') + R"(,"distributedInfo":{"rank":)" + std::to_string(rank) + "}}";
}

/// A task that runs twice, one that works on the cache, and one of an unknown type.
std::string replayedDatabase(const std::string& sql)
{
    return databaseOf(R"(
        create table STRING_IDS(id, value);
        insert into STRING_IDS values (1,'mm'), (2,'AI_CORE'), (3,'aic_mac_ratio'), (4,'WRITE_BACK'), (5,'QUANTUM');
        create table TASK(startNs, endNs, globalTaskId, taskType);
        insert into TASK values (1000,2000,1,2), (3000,4000,1,2), (5000,6000,2,2), (7000,8000,3,5);
        create table COMPUTE_TASK_INFO(name, opType, globalTaskId, taskType, blockDim, blockNum);
        insert into COMPUTE_TASK_INFO values (1,1,1,2,703,24), (1,1,2,4,703,24);)" +
                      sql);
}

} // namespace

TEST_CASE("each rank's n-th capture is of the n-th cycle, which opens by its name", "[importers]")
{
    const Scratch folder({{"w1.1700000000002.json", rankAtEnd(1)},
                          {"w0.1700000000001.json", rankAtEnd(0)},
                          {"w1.1700000009000.json.gz", gzipped(rankAtEnd(1))},
                          {"w0.1700000009001.json", rankAtEnd(0)}});
    CHECK(runCommand({"summary", folder.path()}).err == Holding{"2 runs"});
    const RunSource second = findOnlyRun(folder / "cycle-2");
    REQUIRE(second.captures.size() == 2);
    CHECK(second.captures[0].path.filename() == "w0.1700000009001.json");
    CHECK(runCommand({"series", folder.path()}).out == Holding{"From cycle-1 to cycle-2"});
    CHECK(refusalOf(folder / "cycle-3") == Holding{"cycle-3"});

    // A rank that lost its first cycle would pair the wrong ones.
    std::filesystem::remove(folder / "w1.1700000000002.json");
    folder.write("w0.1700000005000.json", rankAtEnd(0));
    CHECK(runCommand({"summary", folder.path()}).err == Holding{"4 runs"});
}

TEST_CASE("a database's replays have their own counters, and what is unknown is noted", "[importers]")
{
    const Scratch folder(Files{
        {"a.db",
         replayedDatabase("create table TASK_PMU_INFO(globalTaskId, name, value); insert into TASK_PMU_INFO "
                          "values (1,3,0.25), (1,3,0.75);"
                          "create table NOVELTY(a); insert into NOVELTY values (1); create table EMPTY(a);")}});
    const WholeRun run = openRun(folder.path());
    CHECK(opLines(run) == Lines{"mm ai_core 0+1000", "mm ai_core 2000+1000"});
    CHECK(run.devices().at(0)->ops.pipes[0][Pipe::Cube] == 0.25);
    CHECK(run.devices().at(0)->ops.pipes[1][Pipe::Cube] == 0.75);
    const std::string summary = runCommand({"summary", folder.path()}).out;
    CHECK(summary == Holding{"(1): NOVELTY."});
    CHECK(summary == Holding{"1, of type QUANTUM"});
}

TEST_CASE("a database with no counters takes those of the op table, and has a frequency for each die",
          "[importers]")
{
    const WholeRun run = openFiles(
        {{"PROF_1/msprof_1.db", replayedDatabase("create table AICORE_FREQ(timestampNs, freq, dieId); insert "
                                                 "into AICORE_FREQ values (1,1650,0), (1,800,1);")},
         {"PROF_1/mindstudio_profiler_output/op_summary_20260101000000.csv",
          "Op Name,Task Start Time(us),Task Duration(us),mac_ratio\nmm,3,1,0.5\n"}});
    CHECK_FALSE(run.devices().at(0)->ops.pipes[0].busiest());
    CHECK(run.devices().at(0)->ops.pipes[1][Pipe::Cube] == 0.5);
    const Counter& die = run.whole.front()->counters.at(1);
    CHECK(die.name == "AI Core Freq Die 1");
    CHECK(die.meaning == CounterMeaning::CoreFrequency);
}

TEST_CASE("a row named after its launch finds its kernel, and a fused collective is taken from the trace",
          "[importers]")
{
    const WholeRun run = openFiles(
        {{"ASCEND_PROFILER_OUTPUT/kernel_details.csv",
          "Name,Type,Accelerator Core,Start "
          "Time(us),Duration(us)\nLaunch::net/Add-op0/add,Add,N/A,100,5\nMc2AicpuKernel,Mc2,AI_CPU,200,50\n"},
         {"ASCEND_PROFILER_OUTPUT/trace_view.json",
          eventArray({processName(1, "Ascend Hardware"), processName(2, "Communication"),
                      threadName(2, 3, "Group g Aicpu Communication"),
                      slice("", "add", 1, 2, 100, 5, R"("Task Type":"AIV")"),
                      slice("", "Mc2AicpuKernel_123_0_1", 2, 3, 210, 30)})}});
    CHECK(opLines(run) == Lines{"Add ai_vector 0+5000", "Mc2AicpuKernel communication 110000+30000"});
}

TEST_CASE("an uncounted task knows its call by their connection id or, at level 0, by a flow", "[importers]")
{
    std::vector<std::string> events{
        processName(1, "Ascend Hardware"), processName(2, "CANN"),
        slice("", "add", 1, 2, 100, 5, R"("Task Type":"AIV")"),
        slice("", "MEMCPY_ASYNC", 1, 2, 120, 5, R"("Task Type":"PCIE_DMA_SQE","connection_id":7)")};
    SECTION("by id")
    {
        events.push_back(slice("", "copy", 2, 1, 20, 5, R"("connection_id":7)"));
    }
    SECTION("by flow")
    {
        const std::string flow = R"("cat":"async_npu","id":1)";
        events.insert(events.end(), {slice("cpu_op", "copy", 3, 1, 20, 5), event("s", "", "3", "1", "20", flow),
                                     event("f", "", "1", "2", "120", flow)});
    }
    CHECK(edgeLines(*openFiles({{"t.json", eventArray(events)}}).whole.front(), EdgeKind::UncountedTask) ==
          Lines{"copy > MEMCPY_ASYNC"});
}

TEST_CASE("asynchronous slices pair by their id, and a flow's step makes two arrows", "[importers]")
{
    const auto edge = [](std::string_view phase, std::string_view time, const std::string& id) {
        return event(phase, "request", "1", "1", time, R"("cat":"c","id":)" + id);
    };
    std::string trace =
        eventArray({edge("b", "10", "1"), edge("b", "20", "2"), edge("e", "30", "1"), edge("e", "70", "2"),
                    edge("s", "1", "9"), edge("t", "2", "9"), edge("f", "3", "9")});
    trace.resize(trace.rfind(']'));
    const WholeRun run = openFiles({{"t.json", trace}});
    CHECK(run.complete());
    const Capture& capture = *run.whole.front();
    CHECK(capture.tracks.at(0).slices.duration == std::vector<Nanos>{20'000, 50'000});
    REQUIRE(capture.flows.size() == 2);
    CHECK(capture.flows[1].from == 2000);
}

TEST_CASE("arrows whose ids pass 64 bits join apart from those with small ids", "[importers]")
{
    std::vector<std::string> events{slice("c", "work", 1, 1, 0, 100)};
    // The second is the first plus 2^64.
    const std::array<std::string, 4> ids{"1", "18446744073709551617", "0", "40037845112257620288"};
    for (const auto& [phase, from] : {std::pair("s", 10), {"f", 50}}) {
        for (int time = from; const std::string& id : ids)
            events.push_back(
                event(phase, "arrow", "1", "1", std::to_string(time++), R"("cat":"c","id":")" + id + '"'));
    }
    const WholeRun run = openFiles({{"t.json", eventArray(events)}});
    std::vector<Nanos> lengths;
    for (const Flow& flow : run.whole.front()->flows)
        lengths.push_back(flow.to - flow.from);
    CHECK(lengths == std::vector<Nanos>(4, 40'000));
}

TEST_CASE("a converted trace has no negative time, though a counter starts first", "[importers]")
{
    const Scratch folder(Files{{"t.json", eventArray({event("C", "c", "1", "1", "5", R"("args":{"value":1})"),
                                                      slice("kernel", "k", 0, 7, 1000, 5)})}});
    REQUIRE(runCommand({"convert", folder / "t.json", "-o", folder / "out.json"}).status == 0);
    CHECK(contentOf(folder / "out.json") == Holding{R"("ts":995.000)"});
    CHECK_FALSE(contains(contentOf(folder / "out.json"), R"("ts":-)"));
}

} // namespace npuscope::test
