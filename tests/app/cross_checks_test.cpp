#include "base/strings.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"

#include <fmt/format.h>

namespace npuscope::test {

namespace {

constexpr const char* checkedTable = "rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv";
constexpr const char* checkedTotals = "rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/op_statistic.csv";

std::string firstLinesOf(const std::string& text, int count)
{
    std::size_t end = 0;
    for (int line = 0; line < count; ++line)
        end = text.find('\n', end) + 1;
    return text.substr(0, end);
}

/// Those of `torchNpuFiles`.
std::string totalsOfSample()
{
    return "OP Type,Core Type,Count,Total Time(us),Ratio(%)\n"
           "Conv2D,AI_CORE,3,600,60.606\nCast,AI_CPU,3,300,30.303\nTransData,AI_CORE,3,60,6.061\nCast,AI_CORE,"
           "3,30,3.030\n";
}

std::string stepTableOf(const std::string& rows)
{
    return "Step,Computing,Communication(Not Overlapped),Overlapped,Free\n" + rows;
}

std::string stepsOfSample()
{
    return stepTableOf("1,330,200,0,470\n2,330,200,0,470\n3,330,200,0,470\n");
}

/// Ops of 5 µs, 10 µs apart, by the wall clock.
std::string wallClockTable(int count)
{
    std::string table = "Name,Type,Accelerator Core,Start Time(us),Duration(us)\n";
    for (int op = 0; op < count; ++op)
        table += fmt::format("op{0},A,AI_CORE,{1},5.000\n", op, 1'736'408'883'000'000 + std::int64_t{op} * 10);
    return table;
}

nlohmann::json checkedSummary(const Files& files)
{
    const Scratch folder(files);
    return jsonOf({"summary", folder.path()});
}

Lines problemKindsIn(const nlohmann::json& summary)
{
    Lines kinds;
    for (const nlohmann::json& problem : summary["problems"])
        kinds.push_back(problem["kind"]);
    return kinds;
}

std::string firstProblemIn(const nlohmann::json& summary)
{
    return summary["problems"].at(0)["message"];
}

} // namespace

TEST_CASE("an op table is checked against its trace", "[app]")
{
    Files files = torchNpuFiles(0);
    const std::string whole = files[checkedTable];
    CHECK(problemKindsIn(checkedSummary(files)).empty());

    files[checkedTable] = firstLinesOf(whole, 11);
    const nlohmann::json cut = checkedSummary(files);
    CHECK(cut["complete"] == false);
    CHECK(firstProblemIn(cut) ==
          Holding{"the trace has 4 ops that this table lacks, with 33.3 % of the op time"});

    files[checkedTable] = wallClockTable(40);
    CHECK(firstProblemIn(checkedSummary(files)) == Holding{"different recordings"});

    files[checkedTable] = firstLinesOf(whole, 1);
    const nlohmann::json emptied = checkedSummary(files);
    CHECK(emptied["devices"][0]["op_count"] == 15);
    CHECK(firstProblemIn(emptied) == Holding{"no rows"});

    // The trace vouches for a table whose last line end an editor dropped.
    files[checkedTable] = whole.substr(0, whole.size() - 1);
    CHECK(problemKindsIn(checkedSummary(files)).empty());
}

TEST_CASE("ops are checked against their totals and their step table", "[app]")
{
    const std::string whole = torchNpuFiles(0)[checkedTable];
    CHECK(problemKindsIn(checkedSummary({{checkedTable, whole}, {checkedTotals, totalsOfSample()}})).empty());
    CHECK(problemKindsIn(checkedSummary({{checkedTable, whole.substr(0, whole.size() - 1)},
                                         {checkedTotals, totalsOfSample()}}))
              .empty());

    const nlohmann::json cut =
        checkedSummary({{checkedTable, firstLinesOf(whole, 11)}, {checkedTotals, totalsOfSample()}});
    CHECK(cut["complete"] == false);
    CHECK(firstProblemIn(cut) ==
          Holding{"12 calls that take 990 µs, and the list of ops has 8 that take 660 µs"});
    CHECK(firstProblemIn(
              checkedSummary({{"ops.csv", firstLinesOf(whole, 11)}, {"steps.csv", stepsOfSample()}})) ==
          Holding{"compute for 990 µs, but all ops together take only 660 µs"});
    CHECK(firstProblemIn(checkedSummary({{"totals.csv", firstLinesOf(totalsOfSample(), 3)}})) ==
          Holding{"only 90.9 % of the op time"});
}

TEST_CASE("another rank's report of transfers is not used", "[app]")
{
    Files files = torchNpuFiles(0);
    std::string& report = files["rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/communication.json"];
    const auto startingAt = [original = report](const std::string& start) {
        return replaced(original, R"j("Transit Time(ms)")j",
                        R"j("Start Timestamp(us)":)j" + start +
                            R"j(,"Elapse Time(ms)":0.2,"Transit Time(ms)")j");
    };
    report = startingAt("1000700");
    CHECK(problemKindsIn(checkedSummary(files)).empty());
    report = startingAt("1000820");
    CHECK(firstProblemIn(checkedSummary(files)) == Holding{"another recording"});
}

TEST_CASE("sums, repeats and impossible starts are never ops", "[app]")
{
    const std::string totals = totalsOfSample();
    for (const std::string& added :
         {std::string("Total,,12,990,100\n"), std::string("everything,AI_CORE,12,990,100\n"),
          std::string("合计,990\n"), totals, totals.substr(totals.find('\n') + 1)}) {
        const nlohmann::json summary = checkedSummary({{"t.csv", totals + added}});
        CHECK(summary["devices"][0]["op_count"] == 12);
        CHECK(summary["devices"][0]["op_time_ns"] == 990'000);
        CHECK(summary["problems"].size() == 1);
        CHECK(summary["complete"] == true);
    }
    // An op can be called Sum.
    CHECK(checkedSummary({{"t.csv", replaced(totals, "Conv2D", "Sum")}})["devices"][0]["op_count"] == 12);
    CHECK(checkedSummary({{"k.csv", wallClockTable(4) + "Total,,,,20\n"}})["devices"][0]["op_time_ns"] ==
          20'000);
    CHECK(checkedSummary({{"s.csv", stepsOfSample() + "Average,330,200,0,470\n"}})["devices"][0]["steps_ns"]
              .size() == 3);
    const std::string byDevice = "Device_id,Step,Computing,Communication(Not Overlapped),Overlapped,Free\n"
                                 "0,1,330,200,0,470\n0,2,330,200,0,470\nTotal,3,660,400,0,940\n";
    CHECK(checkedSummary({{"s.csv", byDevice}})["devices"].size() == 1);
    CHECK(checkedSummary({{"s.csv", replaced(byDevice, "\n0,", "\n6.0,")}})["devices"][0]["id"] == 6);
    CHECK(checkedSummary({{"t.csv", replaced(totals, "\n", "\r")}})["problems"].empty());

    const std::string kernels = "Time (%),Total Time (ns),Instances,Name\n75.0,300,3,gemm\n25.0,100,1,relu\n";
    CHECK(checkedSummary({{"n.csv", kernels + kernels}})["devices"][0]["op_count"] == 4);
    const std::string timeline =
        "op_name, stream_id, start_time(ms), duration(ms)\nDefault/Add-op1,1,10.0,0.5\n";
    CHECK(checkedSummary({{"output_timeline_data_0.txt", timeline + timeline}})["devices"][0]["op_count"] == 1);

    for (const std::string start : {"-1", "0", "7", "3736408883000000"}) {
        const Scratch folder({{"u.csv", wallClockTable(2) + "c,C,AI_CORE," + start + ",5\n"}});
        const nlohmann::json summary = jsonOf({"summary", folder / "u.csv"});
        CHECK(summary["devices"][0]["span_ns"] == 15'000);
        CHECK(summary["devices"][0]["op_count"] == 3);
        CHECK(problemKindsIn(summary) == Lines{"zero-start"});
        REQUIRE(runCommand({"reduce", folder / "u.csv", "-o", folder / "digests"}).status == 0);
        CHECK(runCommand({"summary", folder / "digests"}).status == 0);
    }
}

TEST_CASE("a MindSpore device whose step table lost its rows is reported", "[app]")
{
    const std::string titles = "step_num,start_point,end_point,total\n";
    const nlohmann::json summary =
        checkedSummary({{"step_trace_raw_0_detail_time.csv", titles},
                        {"step_trace_raw_1_detail_time.csv", titles + "1,100,200,100\n"}});
    CHECK(summary["complete"] == false);
    CHECK(firstProblemIn(summary) == Holding{"step_trace_raw_0_detail_time.csv: the table has no rows"});
}

TEST_CASE("the small tables open under any name, alone or together", "[app]")
{
    using Names = std::pair<std::string, std::string>;
    for (const auto& [steps, totals] :
         {Names{"ASCEND_PROFILER_OUTPUT/step_trace_time.csv", "ASCEND_PROFILER_OUTPUT/op_statistic.csv"},
          Names{"run1_step_trace_time.csv", "op_statistic-run1.csv"}, Names{"a.csv", "b.txt"}}) {
        const nlohmann::json both = checkedSummary({{steps, stepsOfSample()}, {totals, totalsOfSample()}});
        CHECK(both["devices"][0]["typical_step_ns"] == 1'000'000);
        CHECK(both["devices"][0]["op_count"] == 12);
        CHECK(both["problems"].empty());
        const nlohmann::json alone = checkedSummary({{steps, stepTableOf(",330,200,0,470\n")}});
        CHECK(alone["devices"][0]["typical_step_ns"] == 1'000'000);
        CHECK(alone["findings"].at(0)["title"] == "The device is idle for 47 % of the time");
    }
    CHECK(checkedSummary({{"s.csv", stepTableOf("1,900,0,0,100\n")}})["findings"].empty());
    CHECK(checkedSummary({{"rank0_step_trace_time.csv", stepsOfSample()},
                          {"rank1_step_trace_time.csv", stepsOfSample()}})["devices"]
              .size() == 2);

    const Scratch two({{"before_step_trace_time.csv", stepsOfSample()},
                       {"before_op_statistic.csv", totalsOfSample()},
                       {"after_step_trace_time.csv", replaced(stepsOfSample(), "470", "70")},
                       {"after_op_statistic.csv", totalsOfSample()}});
    CHECK(runCommand({"summary", two.path()}).err == Holding{"2 runs"});
    const nlohmann::json comparison =
        jsonOf({"compare", two / "before_step_trace_time.csv", two / "after_step_trace_time.csv"});
    CHECK(comparison["verdict"] == "faster");
    CHECK(comparison["delta_ns"] == -400'000);
    CHECK(comparison["ops"].at(0)["base_ns"] == 200'000);

    const nlohmann::json carried =
        checkedSummary({{"t.csv", replaced(totalsOfSample(), "Cast,AI_CPU", "broadcastAicpuKernel,AI_CPU")}});
    CHECK(carried["devices"][0]["units"]["communication"]["time_ns"] == 300'000);
}

TEST_CASE("an incomplete or unrelated side gets no winner and fails the gate", "[app]")
{
    const std::string whole = wallClockTable(100);
    const std::string half = wallClockTable(50);
    const auto totalsOf = [](const std::string& prefix, int time) {
        return fmt::format("OP Type,Core Type,Count,Total "
                           "Time(us)\n{0}1,AI_CORE,1,{1}\n{0}2,AI_CORE,1,{1}\n{0}3,AI_CORE,1,{1}\n",
                           prefix, time);
    };
    const Scratch folder({{"whole.csv", whole},
                          {"in-row.csv", half.substr(0, half.size() - 12)},
                          {"in-last-cell.csv", half.substr(0, half.size() - 2)},
                          {"at-row-end.csv", half},
                          {"vision.csv", totalsOf("Conv", 90)},
                          {"faster.csv", totalsOf("Conv", 30)},
                          {"language.csv", totalsOf("Attention", 30)}});
    using Sides = std::pair<std::string, std::string>;
    for (const auto& [base, other] : {Sides{"whole.csv", "in-row.csv"}, Sides{"whole.csv", "in-last-cell.csv"},
                                      Sides{"whole.csv", "at-row-end.csv"}, Sides{"in-row.csv", "whole.csv"},
                                      Sides{"vision.csv", "language.csv"}}) {
        CHECK(jsonOf({"compare", folder / base, folder / other})["verdict"] == "uncertain");
        const CommandResult gate =
            runCommand({"compare", folder / base, folder / other, "--fail-above", "500"});
        CHECK(gate.status == 1);
        CHECK(gate.err == Holding{"cannot be checked against"});
    }
    for (const auto& [base, other] : {Sides{"whole.csv", "in-row.csv"}, Sides{"in-row.csv", "whole.csv"}})
        CHECK(runCommand({"compare", folder / base, folder / other}).out ==
              Holding{"because in-row.csv is incomplete"});
    CHECK(runCommand({"compare", folder / "vision.csv", folder / "faster.csv", "--fail-above", "5"}).status ==
          0);
    CHECK(runCommand({"series", folder / "whole.csv", folder / "in-row.csv", folder / "whole.csv"}).out ==
          Holding{"one of them is incomplete"});
}

TEST_CASE("converted JSON keeps the problems and the size of the job, and gives no other finding", "[app]")
{
    Files files = torchNpuJob(2);
    files["rank0_ascend_pt/profiler_metadata.json"] = R"({"distributed_args":{"world_size":8}})";
    files[checkedTable].resize(files[checkedTable].size() - 30);
    files["rank2_ascend_pt/profiler_info_2.json"] = R"({"rank_id":"2"})";
    files["rank2_ascend_pt/ASCEND_PROFILER_OUTPUT/step_trace_time.csv"] = stepsOfSample();
    const Scratch job(files);
    const Scratch out;
    REQUIRE(runCommand({"convert", job.path(), "-o", out / "r.json"}).status == 0);
    const nlohmann::json original = jsonOf({"summary", job.path()});
    const nlohmann::json converted = jsonOf({"summary", out / "r.json"});
    CHECK(converted["complete"] == false);
    CHECK(converted["world_size"] == 8);
    CHECK(converted["missing_ranks"] == original["missing_ranks"]);
    CHECK(problemKindsIn(converted) == problemKindsIn(original));
    CHECK(converted["devices"][2] == original["devices"][2]);
    CHECK_FALSE(converted["devices"][1].contains("budget_ns"));
    CHECK(converted["caveats"].dump() == Holding{"lacks the evidence"});
    for (const nlohmann::json& finding : converted["findings"])
        CHECK(original["findings"].dump() == Holding{finding["title"].dump()});
}

} // namespace npuscope::test
