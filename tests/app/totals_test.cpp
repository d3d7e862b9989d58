#include "base/strings.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/property.h"
#include "support/samples.h"

namespace npuscope::test {
namespace {

std::string opStatistic(const std::string& matMulMicros)
{
    return "Device_id,OP Type,Core Type,Count,Total Time(us)\n2,MatMul,AI_CORE,200," + matMulMicros +
           "\n2,TopK,AI_CPU,3,9000.5\n";
}

const std::string kernelSums =
    "Time (%),Total Time (ns),Instances,Avg (ns),Name\n60,6000,3,2000,\"gemm<int, 2>\"\n40,4000,40,100,relu\n";

/// Two vector cores, the second of which takes `slowMicros` of the kernel's as many.
Files kernelLaunch(const std::string& folder, int slowMicros)
{
    const std::string time = std::to_string(slowMicros);
    return {{folder + "/OpBasicInfo_20260101.csv",
             "Op Name,Op Type,Task Duration(us),Block Dim,Device Id,\nadd_custom,vector," + time + ",2,1,\n"},
            {folder + "/PipeUtilization_20260101.csv",
             "block_id,sub_block_id,aic_time(us),aiv_time(us),aiv_vec_ratio,aiv_mte2_ratio,\n0,vector0,NA,10,0."
             "1,0.8,\n1,vector0,NA," +
                 time + ",0.3,1.0,\n"}};
}

} // namespace

TEST_CASE("a table of totals gives counts, placement and findings, and no spread", "[app]")
{
    const Scratch folder(Files{{"op_statistic.csv", opStatistic("1000")}});
    const Scratch elsewhere;
    for (const char* copy : {"a.npuscope", "a.json"})
        REQUIRE(runCommand({"convert", folder.path(), "-o", elsewhere / copy}).status == 0);
    for (const std::string& path : {folder.path(), elsewhere / "a.npuscope", elsewhere / "a.json"}) {
        const nlohmann::json device = jsonOf({"summary", path})["devices"][0];
        CHECK(device["id"] == 2);
        CHECK(device["op_count"] == 203);
        CHECK(device["units"]["ai_cpu"]["time_ns"] == 9'000'500);
    }
    const nlohmann::json row = jsonOf({"hotspots", folder.path()})["rows"][1];
    CHECK(row["mean_ns"] == 5000);
    CHECK(row.value("median_ns", nlohmann::json()).is_null());
    CHECK(runCommand({"diagnose", folder.path()}).out == Holding{"3 calls"});
    CHECK(runCommand({"calls", folder.path()}).err == Holding{"no individual calls"});
}

TEST_CASE("tables of totals compare by their sums, and are uncertain where the counts differ", "[app]")
{
    const Scratch folder(
        {{"a.csv", opStatistic("1000")}, {"b.csv", opStatistic("6000")}, {"gpu.csv", kernelSums}});
    CHECK(runCommand({"compare", folder / "a.csv", folder / "b.csv"}).out == Holding{"50 % slower"});
    CHECK(runCommand({"compare", folder / "gpu.csv", folder / "b.csv"}).out ==
          Holding{"calls differs: 43 → 203"});
    CHECK(runCommand({"series", folder / "a.csv", folder / "b.csv"}).out == Holding{"MatMul"});
    const Scratch timed(torchNpuFiles(0));
    CHECK(runCommand({"compare", timed.path(), folder / "a.csv"}).out == Holding{"Base: sum of all ops"});
}

TEST_CASE("of the reports of one nsys profile the fullest is read, and none beside a capture", "[app]")
{
    Files files{
        {"r_cuda_gpu_kern_sum.csv", kernelSums},
        {"r_cuda_gpu_mem_time_sum.csv",
         "Time (%),Total Time (ns),Count,Avg (ns),Operation\n100,500,5,100,[CUDA memcpy Host-to-Device]\n"},
        {"r_cuda_api_sum.csv", "Time (%),Total Time (ns),Num Calls,Avg (ns),Name\n100,9,1,9,cudaMalloc\n"}};
    const nlohmann::json units = jsonOf({"summary", Scratch(files).path()})["devices"][0]["units"];
    CHECK(units["gpu_kernel"]["count"] == 43);
    CHECK(units["memory"]["time_ns"] == 500);

    files["r_cuda_gpu_trace.csv"] = "Start (ms),Duration (us),Device,Strm,Name\n1.5,2,A100 (PCIe) "
                                    "(3),7,gemm\n1.6,1,A100 (PCIe) (3),7,[CUDA memset]\n";
    const WholeRun run = openFiles(files);
    CHECK(opLines(run) == Lines{"gemm gpu_kernel 0+2000", "[CUDA memset] memory 100000+1000"});
    CHECK(run.devices().at(0)->id == 3);
    CHECK(run.devices().at(0)->name == "A100 (PCIe)");

    files.merge(torchNpuFiles(0));
    CHECK(openFiles(files).whole.front()->format == "torch-npu");
}

TEST_CASE("msprof op: uneven cores are named, and two tests compare by their mean launch", "[app]")
{
    Files files = kernelLaunch("uneven/OPPROF_1/add_custom/0", 30);
    files.merge(kernelLaunch("uneven/OPPROF_1/add_custom/1", 30));
    files.merge(kernelLaunch("even/OPPROF_2", 10));
    const Scratch folder(files);
    REQUIRE(runCommand({"convert", folder / "uneven", "-o", folder / "a.npuscope"}).status == 0);
    for (const char* name : {"uneven", "a.npuscope"}) {
        const nlohmann::json cores = jsonOf({"hotspots", folder / name, "--cores"})["rows"];
        REQUIRE(cores.size() == 2);
        CHECK(cores[0]["block"] == 1);
        CHECK(cores[0]["duration_ns"] == 30'000);
        CHECK(cores[1]["pipes"]["load"] == 0.8);
    }
    CHECK(jsonOf({"hotspots", folder / "uneven"})["rows"][0]["bound"] == "load");
    CHECK(runCommand({"diagnose", folder / "uneven"}).out ==
          Holding{"the slowest takes 30.0 µs, the mean is 20.0 µs"});
    const nlohmann::json ofEven = jsonOf({"diagnose", folder / "even"})["findings"];
    REQUIRE(ofEven.size() == 1);
    CHECK(ofEven[0]["id"] == "largest-ops");
    CHECK(runCommand({"compare", folder / "uneven", folder / "even"}).out == Holding{"3.0× faster"});
}

TEST_CASE("tables of totals and of cores read the same when a spreadsheet has saved them again", "[app]")
{
    const Scratch totals(Files{{"op_statistic.csv", lowered(opStatistic("1000"))}});
    CHECK(jsonOf({"summary", totals.path()})["devices"][0]["op_count"] == 203);

    const Scratch cores(
        {{"OpBasicInfo.csv", "Op Name,Op Type,Task Duration(us),Device Id\nadd,vector,30,1.0\nTotal,,30,\n"},
         {"PipeUtilization.csv", "block_id,sub_block_id,aiv_time(us)\n0.0,vector0,10\n1.0,vector0,30\n"}});
    const nlohmann::json devices = jsonOf({"summary", cores.path()})["devices"];
    REQUIRE(devices.size() == 1);
    CHECK(devices[0]["id"] == 1);
    CHECK(devices[0]["op_count"] == 1);
    CHECK(jsonOf({"hotspots", cores.path(), "--cores"})["rows"][0]["block"] == 1);
}

TEST_CASE("a simulator's folder is one run, with a lane for each pipeline of each core", "[app]")
{
    const auto core = [](double end) {
        return R"({"profilingType":"op","schemaVersion":1,"traceEvents":)" +
               eventArray({processName(30, "VECTOR"), processName(60, "MTE2"), slice("", "MOV", 60, 1, 1, 1),
                           slice("", "VADD", 30, 1, 2, 1), slice("", "VADD", 30, 2, 2, end - 2)}) +
               "}";
    };
    const Scratch folder(
        {{"simulator/core0.veccore0/trace.json", core(4)}, {"simulator/core1.veccore0/trace.json", core(9)}});
    const WholeRun run = openRun(folder / "simulator/core1.veccore0/trace.json");
    CHECK(opLines(run) == Lines{"kernel ai_vector 0+8000"});
    Lines lanes;
    for (const Track& track : run.whole.front()->tracks)
        lanes.push_back(track.process + ' ' + track.name);
    CHECK(lanes == Lines{"core0.veccore0 MTE2", "core0.veccore0 VECTOR", "core1.veccore0 MTE2",
                         "core1.veccore0 VECTOR"});
    CHECK(run.devices().at(0)->coreRuns.at(0).time == 3000);
}

TEST_CASE("tables of totals and of cores cut at any byte keep every whole row", "[app]")
{
    const auto wholeRows = [](const std::string& text) { return std::ranges::count(text, '\n') - 1; };
    // A table with no whole row is refused.
    const auto cut = [](std::string& text) {
        const std::size_t endOfFirstRow = text.find('\n', text.find('\n') + 1);
        text.resize(anyBetween(endOfFirstRow + 1, text.size()));
    };
    CHECK(holdsInFewCases(40, [&] {
        for (std::string table : {opStatistic("5"), kernelSums,
                                  std::string("Start (ns),Duration (ns),Strm,Name\n1,2,7,a\n4,2,7,b\n")}) {
            cut(table);
            const std::vector<DeviceRef> devices = openFiles({{"a.csv", table}}).devices();
            RC_ASSERT((devices.empty() ? 0 : std::ssize(devices.front()->ops.duration)) >= wholeRows(table));
        }
        Files files = kernelLaunch("OPPROF_1", 30);
        cut(files.rbegin()->second);
        RC_ASSERT(std::ssize(openFiles(files).devices().at(0)->coreRuns) >= wholeRows(files.rbegin()->second));
    }));
}

TEST_CASE("a known file that is not read is named, with what to export", "[app]")
{
    const Scratch folder;
    CHECK(refusalOf(folder.write(
              "results.stats.csv",
              "\"Name\",\"Calls\",\"TotalDurationNs\",\"AverageNs\",\"Percentage\"\n\"k\",1,5,5,100\n")) ==
          Holding{"rocprof"});
    CHECK(refusalOf(folder.write(
              "table.txt", "-----  -----\n Name  Self CPU %  Self CPU  # of Calls\n-----  -----\n aten::mm  "
                           "50.00%  1.2ms  3\n aten::add  50.00%  1.2ms  4\nSelf CPU time total: 2.4ms\n")) ==
          Holding{"export_chrome_trace"});
    CHECK(refusalOf(folder.write("visualize_data.bin", std::string(300, '\x01'))) == Holding{"OPPROF"});
}

} // namespace npuscope::test
