#include "cluster/cluster.h"
#include "demo/demo_cluster.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"

#include <fmt/format.h>

#include <tuple>

namespace npuscope::test {

namespace {

using Json = nlohmann::json;

Json findingOf(const std::string& path, const std::string& id)
{
    const Json document = jsonOf({"diagnose", path});
    const auto found = std::ranges::find(document.at("findings"), Json(id),
                                         [](const Json& finding) { return finding.at("id"); });
    return found == document.at("findings").end() ? Json() : *found;
}

Json rowWith(const Json& rows, const Json& wanted)
{
    for (const Json& row : rows) {
        Json merged = row;
        if (merged.update(wanted); merged == row)
            return row;
    }
    throw std::runtime_error("no row with " + wanted.dump());
}

const std::string stepTitles =
    "Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage,Bubble,Communication(Not "
    "Overlapped and Exclude Receive)\n";

/// Rank `own` of a job with one group, whose all-reduce waits 6 ms for position 3 on two planes at once.
std::string traceOfWaits(int own)
{
    const auto wait = [&](int plane, double start, double duration, int peer) {
        return slice("", "Notify_Wait", 2, plane, start, duration,
                     fmt::format(R"("src rank":{},"dst rank":{})", own, peer));
    };
    return eventArray({processName(1, "Ascend Hardware"), processName(2, "HCCL"),
                       threadName(2, 0, "Group 1 Communication"), threadName(2, 1, "Plane 0"),
                       threadName(2, 2, "Plane 1"), threadName(2, 3, "Plane 2"),
                       slice("", "MatMul", 1, 1, 1000, 3000, R"("Task Type":"AI_CORE")"),
                       slice("", "hcom_allReduce__612_0_1", 2, 0, 4000, 7000), wait(1, 4000, 6000, 3),
                       wait(2, 5000, 5000, 3), wait(3, 4000, 100, 2)});
}

} // namespace

TEST_CASE("the demo's cluster has its late rank, its cause and its slow link named", "[app]")
{
    CHECK(jsonOf({"summary", demoRun("cluster")})["synthetic"] == true);
    const Json findings = jsonOf({"diagnose", demoRun("cluster")}).at("findings");
    const Json late = rowWith(findings, {{"id", "late-rank"}});
    CHECK(late.dump() == Holding{"Waiting for rank 21"});
    CHECK(late.dump() == Holding{"Sort (+2"});
    CHECK(rowWith(findings, {{"id", "slow-link"}}).dump() == Holding{"from rank 3 to rank 4"});
    CHECK_THROWS(rowWith(findings, {{"id", "stage-imbalance"}}));
    // The reason, the evidence and a symptom all have this sentence.
    const std::string text = runCommand({"diagnose", demoRun("cluster")}).out;
    CHECK(text == Holding{"Why: Rank 21 computes"});
    CHECK(text.find("Rank 21 computes") == text.rfind("Rank 21 computes"));
    const Json ranks = jsonOf({"ranks", demoRun("cluster")});
    CHECK(ranks["ranks"][31]["stage"] == 1);
    CHECK(rowWith(ranks["groups"], {{"ranks", {5, 21}}})["role"] == "pp");
    CHECK(rowWith(ranks["links"], {{"source", 20}, {"target", 23}})["bytes"] == 64 << 20);
    for (const Json& rank : ranks["ranks"])
        CHECK(rank["transfer_ns"].get<Nanos>() + rank["stage_wait_ns"].get<Nanos>() +
                  rank["rank_wait_ns"].get<Nanos>() ==
              rank["communication_exposed_ns"]);
    CHECK(runCommand({"ranks", demoRun("cluster"), "--table", "links", "--format", "csv"})
              .out.starts_with("From rank,To rank,Transport"));
}

TEST_CASE("a wait names a rank that is not open, counts once, and needs its position to be a rank", "[app]")
{
    const auto waitsOf = [](int own, const std::string& metadata) {
        const Scratch folder({{"a_ascend_pt/ASCEND_PROFILER_OUTPUT/trace_view.json", traceOfWaits(own)},
                              {"a_ascend_pt/profiler_info_1.json", R"({"rank_id": 1})"},
                              {"a_ascend_pt/profiler_metadata.json", metadata}});
        Lines waits;
        const Json document = jsonOf({"ranks", folder.path()});
        for (const Json& wait : document["waits"])
            waits.push_back(wait["peer"].dump() + " " + wait["time_ns"].dump());
        return waits;
    };
    CHECK(waitsOf(1, "{}") == Lines{"3 6000000", "2 100000"});
    CHECK(waitsOf(0, "{}").empty());
    CHECK(
        waitsOf(
            0,
            R"({"parallel_group_info": {"group_name_0": {"group_name": "dp", "global_ranks": [1, 3, 5, 7]}}})") ==
        Lines{"7 6000000", "5 100000"});
}

TEST_CASE("the analysis of a cluster opens as text or database, and gives way to the ranks beside it", "[app]")
{
    std::string text = "Step,Type,Index," + stepTitles;
    std::string sql =
        R"(create table ClusterStepTraceTime(step, type, "index", computing, communication_not_overlapped, overlapped, free);)";
    for (int rank = 0; rank < 4; ++rank) {
        const int computing = rank == 2 ? 800 : 500;
        text +=
            fmt::format("2,rank,{},{},{},0,0,100,0,0,{}\n", rank, computing, 900 - computing, 900 - computing);
        sql += fmt::format("insert into ClusterStepTraceTime values('2', 'rank', '{}', {}.0, {}.0, 0, 100);",
                           rank, computing, 900 - computing);
    }
    const Scratch folder({{"text/cluster_analysis_output/cluster_step_trace_time.csv", text},
                          {"db/cluster_analysis_output/cluster_analysis.db", databaseOf(sql)}});
    CHECK(jsonOf({"ranks", folder / "text"})["ranks"][2]["computing_ns"] == 800'000);
    CHECK(jsonOf({"ranks", folder / "text"}) == jsonOf({"ranks", folder / "db"}));
    CHECK(findingOf(folder / "db", "late-rank")["title"] ==
          "Waiting for rank 2 takes 300 µs of a 1.00 ms step");
    REQUIRE(runCommand({"convert", folder / "text", "-o", folder / "saved.npuscope"}).status == 0);
    CHECK(jsonOf({"ranks", folder / "saved.npuscope"}) == jsonOf({"ranks", folder / "text"}));

    for (const auto& [name, content] : torchNpuJob(2))
        folder.write("text/" + name, content);
    CHECK(jsonOf({"summary", folder / "text"})["format"] == "torch-npu");
}

TEST_CASE("the database of a cluster gives its collectives, and the roles of their groups", "[app]")
{
    const Scratch folder({{"cluster_analysis_output/cluster_analysis.db", databaseOf(R"(
        create table ClusterStepTraceTime(step, type, "index", computing, communication_not_overlapped, overlapped, free);
        insert into ClusterStepTraceTime values('2', 'rank', '0', 500, 4000, 0, 0), ('2', 'rank', '1', 3500, 1000, 0, 0);
        create table CommunicationGroupMapping(type, rank_set, group_name, pg_name);
        insert into CommunicationGroupMapping values('collective', '(0,1)', '98765', 'dp');
        create table ClusterCommunicationTime(step, rank_id, hccl_op_name, group_name, start_timestamp, elapsed_time, transit_time);
        insert into ClusterCommunicationTime values('step2', 0, 'hcom_allReduce__765_0_1', '98765', 1000, 4, 0.9),
            ('step2', 1, 'hcom_allReduce__765_0_1', '98765', 4020, 1, 0.9);
        create table ClusterCommunicationBandwidth(step, rank_id, hccl_op_name, band_type, transit_size, transit_time);
        insert into ClusterCommunicationBandwidth values('step2', 0, 'hcom_allReduce__765_0_1', 'SDMA', 18, 0.9),
            ('step2', 1, 'hcom_allReduce__765_0_1', 'SDMA', 18, 0.9);)")}});
    const Json job = jsonOf({"ranks", folder.path()});
    CHECK(rowWith(job["groups"], {{"role", "dp"}, {"ranks", {0, 1}}})["wait_ns"] == 1'600'000);
    CHECK(job["groups"][0]["link_bytes_per_second"] == 20'000'000'000);
    CHECK(job["ranks"][1]["clock_offset_ns"] == 20'000);
}

TEST_CASE("Kineto's list of groups tells the ranks of a group that its kernels cut short", "[app]")
{
    const Scratch folder(
        {{"trace.json",
          R"({"schemaVersion": 1, "distributedInfo": {"rank": 2, "world_size": 6, "pg_config": [
        {"pg_name": "0", "pg_desc": "default_pg", "pg_size": 6, "ranks": []}, {"pg_name": "3", "pg_desc": "mesh_pp", "pg_size": 3, "ranks": [0, 2, 4]}]},
        "traceEvents": )" +
              eventArray({slice("kernel", "ncclDevKernel_AllReduce", 0, 7, 10, 5,
                                R"("Process Group Name": "0", "Process Group Ranks": "[0, 1, ..., 5]")")}) +
              "}"}});
    const Json job = jsonOf({"ranks", folder.path()});
    CHECK(job["groups"][0]["ranks"] == Json{0, 1, 2, 3, 4, 5});
    CHECK(job["ranks"][0]["stage"] == 1);
}

TEST_CASE("a rank with only its tables is a rank", "[app]")
{
    Files files = demoClusterFiles({.stages = 2, .ranksPerStage = 2});
    const std::string output = "rank_3_ascend_pt/ASCEND_PROFILER_OUTPUT/";
    files.erase(output + "kernel_details.csv");
    files[output + "step_trace_time.csv"] = "Step," + stepTitles + "1,120000.5,4000,0,4000,1000,0,0,4000\n";
    const Scratch folder(files);
    const Json rank = jsonOf({"ranks", folder.path()})["ranks"][3];
    CHECK(std::pair(rank["stage"], rank["computing_ns"]) == std::pair<Json, Json>(1, 120'000'500));
    CHECK(rank.contains("clock_offset_ns"));
    CHECK(findingOf(folder.path(), "stage-imbalance").dump() == Holding{"stage 1 computes"});
    folder.write(output + "step_trace_time.csv", "Step," + stepTitles);
    CHECK(jsonOf({"ranks", folder.path()})["missing_ranks"] == Json::array({3}));
}

TEST_CASE("digests give the ranks and findings of their captures, and name what is missing", "[app]")
{
    const Scratch folder(
        demoClusterFiles({.stages = 2, .ranksPerStage = 4, .steps = 10, .lateRank = 6, .slowLinkSource = 1}));
    const Scratch digests;
    const auto reduce = [&](const std::string& shard) {
        return runCommand({"reduce", folder.path(), "-o", digests.path(), "--shard", shard});
    };
    CHECK(reduce("0/2").out == Holding{"4 written, 0 there already"});
    CHECK(jsonOf({"ranks", digests.path()})["missing_ranks"] == Json{1, 3, 5, 7});
    CHECK(reduce("0/1").out == Holding{"4 written, 4 there already"});

    SECTION("the tables and the findings across ranks are the same")
    {
        CHECK(jsonOf({"ranks", digests.path()}) == jsonOf({"ranks", folder.path()}));
        const Json ofDigests = jsonOf({"diagnose", digests.path()}).at("findings");
        const Json ofCaptures = jsonOf({"diagnose", folder.path()}).at("findings");
        for (const char* id : {"late-rank", "slow-link"}) {
            for (const char* key : {"title", "evidence", "cost_ns"})
                CHECK(rowWith(ofDigests, {{"id", id}}).at(key) == rowWith(ofCaptures, {{"id", id}}).at(key));
        }
        CHECK(reduce("2/2").status == 2);
        CHECK(reduce("volcano").err == Holding{"VC_TASK_INDEX"});
    }
    SECTION(
        "what a killed task left is passed over, and no command takes the time between collectives for idle")
    {
        digests.write(".npuscope-0000002a.tmp", contentOf(digests / "rank-00002.digest.npuscope"));
        CHECK(jsonOf({"ranks", digests.path()}) == jsonOf({"ranks", folder.path()}));
        const Json device = jsonOf({"summary", digests.path()})["devices"][0];
        CHECK((device["has_only_collectives"] == true && !device.contains("busy_ns") &&
               !device.contains("peaks")));
        CHECK_FALSE(jsonOf({"steps", digests.path()})["steps"][0].contains("parts_ns"));
    }
    SECTION("a rank whose capture is there opens in full")
    {
        std::filesystem::copy(folder / "rank_6_ascend_pt", digests / "rank_6_ascend_pt",
                              std::filesystem::copy_options::recursive);
        const Json summary = jsonOf({"summary", digests.path()});
        CHECK(summary["complete"] == true);
        CHECK(std::pair(summary["devices"][5]["op_count"], summary["devices"][6]["op_count"]) ==
              std::pair<Json, Json>(30, 520));
    }
    SECTION("a damaged rank is recorded, and tried again")
    {
        const std::string table = "rank_7_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv";
        const std::string whole = contentOf(folder / table);
        folder.write(table, "no table");
        std::filesystem::remove(digests / "rank-00007.digest.npuscope");
        const CommandResult damaged = reduce("0/1");
        CHECK(damaged.status == 0);
        CHECK(damaged.out == Holding{"1 from damaged ranks"});
        const Json ranks = jsonOf({"ranks", digests.path()});
        CHECK(std::pair(ranks["complete"], ranks["missing_ranks"]) ==
              std::pair<Json, Json>(false, Json::array({7})));
        folder.write(table, whole);
        CHECK(reduce("0/1").out == Holding{"1 written, 7 there already"});
    }
}

TEST_CASE("the worked examples of clusters come out", "[corpus]")
{
    if (!hasCorpus())
        return;
    const Json alexnet = jsonOf({"ranks", corpusCase("pt-alexnet-two-ranks")});
    CHECK(rowWith(alexnet["waits"], {{"rank", 0}, {"peer", 5}})["time_ns"] == 95'418'646);
    CHECK(rowWith(alexnet["waits"], {{"rank", 1}, {"peer", 7}})["time_ns"] == 17'166'823);
    CHECK(alexnet["ranks"][0]["overlap_share"].get<double>() == Approx(0.040).margin(0.0005));
    CHECK(std::pair(alexnet["ranks"][1]["clock_offset_ns"], alexnet["ranks"][1]["clock_spread_ns"]) ==
          std::pair<Json, Json>(-78'225, 2580));

    const Json pipeline = jsonOf({"ranks", corpusCase("pt-llm-no-trace")});
    CHECK(pipeline["ranks"][0]["stage_wait_ns"].get<double>() == Approx(313'075'000).margin(1000));
    const Json data = rowWith(pipeline["groups"], {{"role", "dp_cp"}});
    CHECK(std::tuple(data["time_ns"], data["transfer_ns"], data["bytes"]) ==
          std::tuple(65'412'340, 59'513'520, 1'127'447'040));

    // Of ten kernels that pair by order, six do not overlap.
    const WholeRun thinned = openRun(corpusCase("kineto-nccl-two-ranks"));
    std::vector<std::size_t> paired;
    const Cluster cluster = analyseCluster(thinned, thinned.ranks);
    paired.reserve(cluster.pairing.calls.size());
    for (const PairedCall& call : cluster.pairing.calls)
        paired.push_back(call.members.front().exchange + 1);
    CHECK(paired == std::vector<std::size_t>{3, 5, 9, 10});
    CHECK_FALSE(rowWith(jsonOf({"ranks", corpusCase("kineto-nccl-two-ranks")})["groups"], Json::object())
                    .contains("wait_ns"));
}

} // namespace npuscope::test
