#include "support/catch.h"
#include "support/files.h"
#include "support/property.h"
#include "support/raw_prof.h"

namespace npuscope::test {
namespace {

const std::string mindSporeTimeline = "op_name, stream_id, start_time(ms), duration(ms)\n"
                                      "Default/f(a,b)/Conv2D-op1,519,100.5,0.25\n"
                                      "Default/StreamSend-op2,519,100.8,0.1\n"
                                      "Default/GetNext-op3,519,100.9,0.1\n"
                                      "Default/Mul-op4,519,102,1e-3\n";

} // namespace

TEST_CASE("raw PROF: host records name the device's tasks, and sub-tasks stand for their task", "[importers]")
{
    const WholeRun run = openFiles(rawProfFiles());
    CHECK(opLines(run) == Lines{"Mul ai_vector 0+200", "fused_kernel mix 440+80"});
    const DeviceRef device = run.devices().at(0);
    CHECK(device->ops.start[0] == 9'000'000 + 500 + 200);
    CHECK(device.text(device->ops.inputs[0].shapes) == "8,3");
    CHECK(device.text(device->ops.inputs[0].types) == "float16");
    CHECK(device->ops.pipes[0][Pipe::Load] == 0.25);
    CHECK(problemLines(run).empty());
    CHECK_FALSE(device.capture->omitsOps);
}

TEST_CASE("raw PROF: with a fused graph that nothing describes, gaps are not called idle", "[importers]")
{
    Files files = rawProfFiles();
    files["P/host/data/aging.compact.task_track.slice_0"] = queued(15, 1, 0) + queued(35, 3, 52);
    const Scratch folder(files);
    CHECK(openRun(folder.path()).whole.front()->omitsOps);
    CHECK(runCommand({"summary", folder.path()}).out == Holding{"msprof --export=on"});
}

TEST_CASE("MindSpore 1: three tables make one device, and the average row is no step", "[importers]")
{
    const Scratch folder(
        {{"profiler/output_timeline_data_3.txt", mindSporeTimeline},
         {"profiler/aicpu_intermediate_3.csv",
          "serial_number,op_type,total_time,run_start,run_end\n1,GetNext,9,100900,100950.5\n"},
         {"profiler/framework_raw_3.csv",
          "full_op_name,op_type,op_info\n"
          R"(Default/Mul-op4,Fused,"{""input_0"":{""format"":""ND"",""data_type"":""UNKNOWN"",""shape"":[2,3]}}")"
          "\n"},
         {"profiler/step_trace_raw_3_detail_time.csv",
          "step_num,start_point,total,stream_7_0_AllReduce-op9_start_point,stream_7_0_AllReduce-op9_end_point\n"
          "1.0,10050000,200000,10100000,10110000\n-,1,1,1,2\nTotal,10050000,200000,0,0\n"},
         {"profiler/ascend_timeline_display_3.json", R"([{"ph":"X","ts":0,"dur":1}])"}});
    const WholeRun run = openRun(folder / "profiler/aicpu_intermediate_3.csv");
    CHECK(opLines(run) == Lines{"Conv2D ai_core 0+250000", "GetNext ai_cpu 400000+50500",
                                "AllReduce communication 500000+100000", "Fused ai_core 1500000+1000"});
    const DeviceRef device = run.devices().at(0);
    CHECK(device->id == 3);
    REQUIRE(device->steps.size() == 1);
    CHECK(device->steps[0].number == 1);
    CHECK(run.problems().size() == 1);
    CHECK(device.text(device->ops.shapes(3)) == "2,3");
    CHECK(device->ops.inputs[3].types == StringId::None);
}

TEST_CASE("MindSpore 1: averages alone are the ops of one step, with no starts", "[importers]")
{
    const Scratch folder(Files{{"aicore_intermediate_0_detail.csv",
                                "full_op_name,execution_time\nDefault/Mul-op1,0.5\nDefault/Mul-op2,0.25\n"}});
    const WholeRun run = openRun(folder.path());
    CHECK(run.devices().at(0)->ops.duration == std::vector<Nanos>{500'000, 250'000});
    CHECK(run.devices().at(0)->ops.timedCount() == 0);
    CHECK(runCommand({"hotspots", folder.path(), "--format", "csv"}).out == Holding{"Mul,ai_core,2,750000"});
    CHECK(runCommand({"hotspots", folder.path()}).out == Holding{"averages"});
}

TEST_CASE("MindSpore 1: averages beside other ops are not added to them, also when saved", "[importers]")
{
    const Scratch folder(
        Files{{"p/aicore_intermediate_0_detail.csv", "full_op_name,execution_time\nDefault/Mul-op1,0.5\n"},
              {"p/aicpu_intermediate_0.csv", "op_type,run_start,run_end\nGetNext,100,150\n"}});
    REQUIRE(runCommand({"convert", folder / "p", "-o", folder / "a.npuscope"}).status == 0);
    const Path path = folder / GENERATE("p", "a.npuscope");
    CHECK(opLines(openRun(path)) == Lines{"GetNext ai_cpu 0+50000"});
    CHECK(runCommand({"hotspots", path.string(), "--format", "csv"}).out == Holding{"Mul,ai_core,1,500000"});
}

TEST_CASE("binary records, table rows and lines cut at any byte keep all that is whole", "[importers]")
{
    const std::string table = "Name,Start Time(us),Duration(us),Type\na,1,2,A\nb,4,2,B\nc,8,2,C\n";
    CHECK(holds([&] {
        Files files = rawProfFiles();
        std::string& log = files["P/device_0/data/stars_soc.data.0.slice_0"];
        log.resize(anyBetween<std::size_t>(1, log.size()));
        const WholeRun run = openFiles(files);
        RC_ASSERT(opLines(run).size() == std::size_t{log.size() >= 128} + (log.size() >= 384));
        RC_ASSERT(run.complete() == (log.size() % 64 == 0));

        const std::string rows = table.substr(0, anyBetween<std::size_t>(38, table.size()));
        RC_ASSERT(std::ssize(opLines(openFiles({{"ops.csv", rows}}))) >= std::ranges::count(rows, '\n') - 1);
        const std::string lines =
            mindSporeTimeline.substr(0, anyBetween<std::size_t>(90, mindSporeTimeline.size()));
        RC_ASSERT(opLines(openFiles({{"output_timeline_data_0.txt", lines}})).at(0) ==
                  "Conv2D ai_core 0+250000");
    }));
}

} // namespace npuscope::test
