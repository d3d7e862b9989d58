#include "base/strings.h"
#include "demo/demo_cluster.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/layered_trace.h"
#include "support/planted_faults.h"
#include "support/samples.h"
#include "support/small_demo.h"

#include <fmt/format.h>

#include <array>
#include <set>

namespace npuscope::test {

namespace {

/// A prefill step, a mixed one and three that decode. Each kernel outlasts the host's mark.
std::string traceOfServer()
{
    std::vector<std::string> events;
    int step = 0;
    for (const char* mark : {"step[EXTEND bs=1 toks=9]", "step[MIXED bs=2]", "step[DECODE bs=8]",
                             "step[DECODE bs=8]", "step[DECODE bs=8]"}) {
        const std::string link = fmt::format(R"("correlation":{})", ++step);
        events.push_back(slice("user_annotation", mark, 9, 9, 100 * step, 40));
        events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 9, 9, 100 * step + 5, 2, link));
        events.push_back(slice("kernel", "gemm", 0, 7, 100 * step + 10, 50, link));
    }
    return eventArray(events);
}

/// A step that waits for its data loader and copies, with more memory in use than the device has.
std::string traceOfLoader()
{
    return R"({"schemaVersion":1,"deviceProperties":[{"id":0,"name":"A","totalGlobalMem":1000}],"traceEvents":)" +
           eventArray(
               {slice("user_annotation", "ProfilerStep#1", 9, 9, 0, 5000),
                slice("user_annotation", "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", 9, 9, 1,
                      3000),
                slice("cuda_runtime", "cudaMemcpyAsync", 9, 9, 3100, 2, R"("correlation":1)"),
                slice("gpu_memcpy", "Memcpy HtoD", 0, 7, 3110, 500, R"("correlation":1)"),
                event(
                    "i", "[memory]", "9", "9", "11",
                    R"("args":{"Device Type":1,"Device Id":0,"Total Allocated":5000,"Total Reserved":5000})")}) +
           "}";
}

/// A convolution whose blocked layout pads its three channels, and an op that fetches input.
Files paddedConvolution()
{
    Files files = torchNpuFiles(0);
    files["rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv"] =
        "Step Id,Stream ID,Name,Type,Accelerator Core,Start Time(us),Duration(us),Input Shapes,Input Data "
        "Types,"
        "Input Formats,Output Shapes,Output Data Types,Output Formats\n"
        R"(1,2,Conv2D1,Conv2D,AI_CORE,1000130,200,"8,1,32,32,16;9,1,16,16",FLOAT16;FLOAT16,NC1HWC0;FRACTAL_Z,)"
        "\"8,1,30,30,16\",FLOAT16,NC1HWC0\n"
        "1,2,GetNext,GetNext,AI_CPU,1000400,100,,,,,,\n";
    return files;
}

/// Ten repeats of four vector ops, with no step marks.
std::string unmarkedTable()
{
    constexpr std::array types{"Mul", "Add", "Neg", "Exp"};
    std::string table = "Name,Type,Accelerator Core,Start Time(us),Duration(us)\n";
    for (std::size_t op = 0; op < 40; ++op)
        table += fmt::format("{0},{0},AI_VECTOR_CORE,{1},5\n", types[op % types.size()], 1000 + 10 * op);
    return table;
}

std::string logOfLine(const std::string& pattern)
{
    std::string log;
    for (int number = 1; number <= 12; ++number)
        log += replaced(pattern, "#", fmt::format("{:02}", number)) + '\n';
    return log;
}

/// The inputs that `released-interface.txt` names.
Files interfaceInputs()
{
    Files files{
        {"model.json", tracedModel()},
        {"base.json", layeredTrace(twoBlocks(100))},
        {"more.json", layeredTrace(twoBlocks(200, 2048))},
        {"train.json", layeredTrace(twoBlocks(150, 1024, true))},
        {"serving.json", traceOfServer()},
        {"loader.json", traceOfLoader()},
        {"other.json", R"({"name": "no profile"})"},
        {"unmarked.csv", unmarkedTable()},
        {"cut.csv", "Name,Start Time(us),Duration(us)\na,1,2\nb,4"},
        {"stepless.csv", "Name,Type,Start Time(us),Duration(us),Input Shapes,Input Data Types,Output Shapes\n"
                         "m,MatMul,10,900,\"64,64;64,64\",FLOAT16;FLOAT16,\"64,64\"\n"},
        {"linked/a_ascend_pt/profiler_info_0.json", R"({"rank_id": 0})"},
        {"linked/a_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv",
         "Name,Type,Start Time(us),Duration(us)\nhcom_allReduce__101_0_1,hcom_allReduce_,10,90\n"},
        {"linked/a_ascend_pt/ASCEND_PROFILER_OUTPUT/communication_matrix.json",
         R"j({"step1":{"collective":{"allreduce-total@101":{"0-3":)j"
         R"j({"Transport Type":"HCCS","Transit Size(MB)":1,"Transit Time(ms)":0.05}}}}})j"},
        {"averages/aicore_intermediate_0_detail.csv", "full_op_name,execution_time\nDefault/Mul-op1,0.5\n"},
        {"cores/OpBasicInfo.csv", "Op Name,Op Type,Task Duration(us),Device Id\nadd,mix,30,0\n"},
        {"cores/PipeUtilization.csv",
         "block_id,sub_block_id,aic_time(us),aic_cube_ratio,aic_scalar_ratio,aic_mte1_ratio,aiv_time(us),"
         "aiv_vec_ratio,aiv_mte2_ratio,aiv_mte3_ratio\n"
         "0,cube0,30,0.5,0.1,0.2,NA,NA,NA,NA\n0,vector0,NA,NA,NA,NA,10,0.1,0.8,0.1\n"},
        {"tables/step_trace_time.csv",
         "Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free\n1,500,300,0,300,900\n"},
        {"logs/train.log", logOfLine("step # loss 1.# time: 0.25") +
                               "Begin GeOp::ComputeAsync, kernel_name:GeOp1_0\n"
                               "RunGraphAsync callback, status:0, kernel_name:GeOp1_0[ 900us]\n"},
        {"logs/timed.log", logOfLine("step # loss 1.# elapsed 0:00:# forward 2#ms")},
        {"logs/verl.log",
         logOfLine("step:# - timing_s/gen:6.0 - timing_s/update_actor:3.0 - timing_s/step:10.0")},
        {"logs/server.log",
         logOfLine("INFO 03-01 10:#:00 [loggers.py:9] Avg prompt throughput: 0.0 tokens/s, Avg generation "
                   "throughput: 80.0 tokens/s, Running: # reqs, Waiting: 0 reqs, GPU KV cache usage: #.0%")},
        {"logs/crash.log", "EL0004: Failed to allocate memory.\n"},
        {"smi.csv", "memory.used [MiB], memory.total [MiB], utilization.gpu [%]\n2 MiB, 15307 MiB, 5 %\n"},
        {"side/fusion_result.json", R"({"graph_fusion": {"A": {"match_times": "9", "effect_times": "2"}}})"},
        {"side/switch.cfg", R"({"Switch": {"GraphFusion": {"ALL": "off", "A": "on"}}})"},
        {"side/check_result.tf.json", R"({"op": [{"name": "b", "type": "Where"}]})"},
    };
    const auto add = [&](const std::string& folder, const Files& run) {
        for (const auto& [name, content] : run)
            files[folder + name] = content;
    };
    add("job/", torchNpuJob(2));
    add("simulated/", profileOf(jobWithFault(PlantedFault::LateRank, 10)));
    add("padded/", paddedConvolution());
    add("cluster/", demoClusterFiles({.stages = 2, .ranksPerStage = 2, .lateRank = 1}));
    return files;
}

/// What a call offers, each as a line such as "number rows[].count" or "option --top".
using Offers = std::set<std::string>;

void addJsonOffers(Offers& offers, const nlohmann::json& value, const std::string& path)
{
    if (value.is_object()) {
        for (const auto& member : value.items())
            addJsonOffers(offers, member.value(), path + '.' + member.key());
    } else if (value.is_array()) {
        for (const nlohmann::json& element : value)
            addJsonOffers(offers, element, path + "[]");
    } else {
        offers.insert(fmt::format("{} {}", value.type_name(), path));
        offers.insert(
            fmt::format("value {} {}", path, value.is_string() ? value.get<std::string>() : value.dump()));
    }
}

/// Reads only the lines that declare an option, since descriptions and examples name options too.
void addHelpOffers(Offers& offers, std::string_view help)
{
    for (const std::string_view line : split(help, '\n')) {
        if (!line.starts_with("  -"))
            continue;
        const std::string_view names = split(trimmed(line), ' ').front();
        for (const std::string_view name : split(names, ','))
            offers.insert(fmt::format("option {}", name));
        const std::size_t brace = line.find(":{");
        if (brace == std::string_view::npos)
            continue;
        for (const std::string_view choice : split(line.substr(brace + 2, line.find('}') - brace - 2), ','))
            offers.insert(fmt::format("choice {} {}", names, choice));
    }
}

void addDatabaseOffers(Offers& offers, const std::string& file)
{
    for (const std::string& column :
         query(file, "SELECT t.name || ' ' || c.name FROM sqlite_master t, pragma_table_info(t.name) c"))
        offers.insert("column " + column);
    offers.insert("version " + query(file, "PRAGMA user_version").at(0));
}

/// Any leading run of the titles is on offer, since new columns come last.
void addTitleOffers(Offers& offers, std::string_view csv)
{
    std::string titles = "titles ";
    for (const std::string_view title : split(trimmed(csv.substr(0, csv.find('\n'))), ',')) {
        offers.insert(titles.append(title));
        titles += ',';
    }
}

Offers offersOfCall(std::string_view call, const Scratch& inputs)
{
    Lines arguments;
    for (const std::string_view word : split(call, ' ')) {
        if (word.starts_with("@demo/"))
            arguments.push_back(smallDemoRun(std::string(word.substr(6))));
        else if (word.starts_with('@'))
            arguments.push_back(inputs / std::string(word.substr(1)));
        else
            arguments.emplace_back(word);
    }
    const CommandResult result = runCommand(arguments);
    Offers offers{fmt::format("status {}", result.status)};
    if (call.ends_with("--help"))
        addHelpOffers(offers, result.out);
    else if (call.ends_with("--format json") && !result.out.empty())
        addJsonOffers(offers, nlohmann::json::parse(result.out), "");
    else if (call.ends_with("--format csv"))
        addTitleOffers(offers, result.out);
    else if (call.ends_with(".sqlite") && result.status == 0)
        addDatabaseOffers(offers, arguments.back());
    return offers;
}

/// The offers that one line of the list stands for.
Lines promisesOfLine(std::string_view line)
{
    const std::size_t colon = line.find(": ");
    if (colon == std::string_view::npos)
        return {std::string(line)};
    const std::string_view head = line.substr(0, colon);
    Lines promises;
    for (const std::string_view name : split(line.substr(colon + 2), ' '))
        promises.push_back(fmt::format("{}{}{}", head, head.ends_with('.') ? "" : " ", name));
    return promises;
}

/// Each promise of `list` that is not kept, after its call.
Lines brokenPromises(std::string_view list, const Scratch& inputs)
{
    Lines broken;
    std::string_view call;
    Offers offers;
    for (const std::string_view untrimmed : split(list, '\n')) {
        const std::string_view line = trimmed(untrimmed);
        if (line.empty() || line.starts_with('#'))
            continue;
        Lines promises;
        if (line.starts_with('$')) {
            // "$2 summary" exits with 2, and "$ summary" with 0.
            const std::string_view status = line.substr(1, line.find(' ') - 1);
            call = line.substr(line.find(' ') + 1);
            offers = offersOfCall(call, inputs);
            promises.push_back(fmt::format("status {}", status.empty() ? "0" : status));
        } else {
            promises = promisesOfLine(line);
        }
        for (const std::string& promise : promises) {
            if (!offers.contains(promise))
                broken.push_back(fmt::format("{}: {}", call, promise));
        }
    }
    return broken;
}

} // namespace

TEST_CASE("the released commands, flags, exit codes, JSON keys, CSV titles and SQL columns are all there",
          "[app]")
{
    const std::string list = contentOf(NPUSCOPE_SOURCE "/tests/samples/released-interface.txt");
    REQUIRE(!list.empty());
    const Lines broken = brokenPromises(list, Scratch(interfaceInputs()));
    CAPTURE(broken);
    CHECK(broken.empty());
}

TEST_CASE("the check of the released interface finds each kind of loss, and minds no addition", "[app]")
{
    const Scratch inputs(Files{{"ops.csv", unmarkedTable()}});
    const Lines broken = brokenPromises(R"(
        $ hotspots --help
            option: --top --to
            choice --by: type colour
        $2 hotspots @ops.csv --format json
            number .rows[].: count name gone
            value .rows[].unit: ai_vector ai_core
        $ hotspots @ops.csv --format csv
            titles Name,Unit
            titles Name,Un
            titles Unit,Name
        $ convert @ops.csv -o @ops.sqlite
            column ops: name gone)",
                                        inputs);
    Lines promises;
    promises.reserve(broken.size());
    for (const std::string& line : broken)
        promises.push_back(line.substr(line.find(": ") + 2));
    CHECK(promises == Lines{"option --to", "choice --by colour", "status 2", "number .rows[].name",
                            "number .rows[].gone", "value .rows[].unit ai_core", "titles Name,Un",
                            "titles Unit,Name", "column ops gone"});
}

} // namespace npuscope::test
