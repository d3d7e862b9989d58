#include "ascend/common/device_info.h"
#include "support/catch.h"
#include "support/json.h"

#include <fmt/format.h>

namespace npuscope::test {

namespace {

/// An op of a staged job. Times are milliseconds. One with a `group` is a collective.
struct StagedOp {
    std::string type;
    int start = 0;
    int end = 0;
    std::string group{};
    std::optional<int> transit{};
};

struct StagedRank {
    int rank = 0;
    /// The global ranks of each role.
    std::map<std::string, std::vector<int>> groups;
    /// They fill one step.
    std::vector<StagedOp> ops;
    bool hasOpTable = true;
};

std::string stagedGroupId(const StagedRank& rank, const std::string& role)
{
    return fmt::format("{}_from_{}", role, rank.groups.at(role).front());
}

/// The rank's folder, as torch_npu exports it without the trace.
void addStagedRank(Files& files, const StagedRank& rank)
{
    nlohmann::json metadata;
    for (const auto& [role, ranks] : rank.groups)
        metadata["parallel_group_info"][stagedGroupId(rank, role)] = {{"group_name", role},
                                                                      {"global_ranks", ranks}};
    std::string table = "Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us)\n";
    nlohmann::json transfers = nlohmann::json::object();
    int computing = 0;
    int exposed = 0;
    int calls = 0;
    for (const StagedOp& op : rank.ops) {
        const int start = 1'000'000 + op.start * 1000;
        const int micros = (op.end - op.start) * 1000;
        if (op.group.empty()) {
            computing += micros;
            // The rules on a timeline need a hundred ops.
            for (int piece = 0; piece < 100; ++piece)
                table += fmt::format("1,{0},{0},AI_CORE,{1},{2}\n", op.type, start + piece * micros / 100,
                                     micros / 100);
            continue;
        }
        exposed += micros;
        const std::uint64_t hash = hashOfGroup(stagedGroupId(rank, op.group));
        const std::string name = fmt::format("{}_{:03}_{}_1", op.type, hash % 1000, calls++);
        table += fmt::format("1,{},{},COMMUNICATION,{},{}\n", name, op.type, start, micros);
        transfers["step1"]["collective"][fmt::format("{}@{}", name, hash)]["Communication Time Info"] = {
            {"Start Timestamp(us)", start},
            {"Elapse Time(ms)", op.end - op.start},
            {"Transit Time(ms)", op.transit.value_or(0)}};
    }
    const std::string folder = fmt::format("rank_{}_ascend_pt/", rank.rank);
    const std::string output = folder + "ASCEND_PROFILER_OUTPUT/";
    files[fmt::format("{}profiler_info_{}.json", folder, rank.rank)] =
        fmt::format(R"({{"rank_id":{}}})", rank.rank);
    files[folder + "profiler_metadata.json"] = metadata.dump();
    files[output + "communication.json"] = transfers.dump();
    if (rank.hasOpTable)
        files[output + "kernel_details.csv"] = table;
    else
        files[output + "step_trace_time.csv"] = fmt::format(
            "Step,Computing,Communication(Not Overlapped),Overlapped,Free\n1,{},{},0,0\n", computing, exposed);
}

/// Two stages of two ranks, with steps of 100 ms. The even ranks have op tables. Stage 0 computes for 30 ms and
/// waits for stage 1, which computes for 70 ms. Rank 1 computes for 5 ms less than rank 0.
Files twoStagesOfTwo(const std::string& pipelineRole = "pp")
{
    Files files;
    for (int rank = 0; rank < 4; ++rank) {
        const int computed = std::array{30, 25, 70, 70}[static_cast<std::size_t>(rank)];
        addStagedRank(files,
                      {rank,
                       {{pipelineRole, {rank % 2, rank % 2 + 2}}, {"dp", {rank / 2 * 2, rank / 2 * 2 + 1}}},
                       {{rank < 2 ? "MatMul" : "Softmax", 0, computed},
                        {"hcom_batchSendRecv_", computed, 72, pipelineRole, 2},
                        {"hcom_allReduce_", 72, 100, "dp", 28}},
                       rank % 2 == 0});
    }
    return files;
}

/// "rank>peer milliseconds" for each wait, in order of rank.
Lines stagedWaits(const Files& files)
{
    const Scratch folder(files);
    Lines lines;
    for (const nlohmann::json& wait : jsonOf({"ranks", folder.path()}).value("waits", nlohmann::json::array()))
        lines.push_back(fmt::format("{}>{} {}", wait["rank"].get<int>(), wait["peer"].get<int>(),
                                    wait["time_ns"].get<Nanos>() / 1'000'000));
    std::ranges::sort(lines);
    return lines;
}

} // namespace

TEST_CASE("the waits of a pipeline include its sends and receives", "[app]")
{
    Files files = twoStagesOfTwo();
    CHECK(stagedWaits(files) == Lines{"0>2 40", "1>3 45"});
    // In a group of two, the peer need not be open.
    std::erase_if(files, [](const auto& file) { return !file.first.starts_with("rank_1"); });
    CHECK(stagedWaits(files) == Lines{"1>3 45"});
}

TEST_CASE("in a longer pipeline a send waits for the neighbour that arrives last", "[app]")
{
    Files files;
    const auto addStage = [&](int rank, int arrival, int end) {
        addStagedRank(files, {rank,
                              {{"pp", {0, 1, 2, 3}}, {"default_group", {0, 1, 2, 3}}},
                              {{"hcom_allReduce_", 0, 1, "default_group"},
                               {"MatMul", 1, arrival},
                               {"hcom_batchSendRecv_", arrival, end, "pp"}}});
    };
    addStage(0, 10, 31);
    addStage(1, 30, 61);
    addStage(2, 60, 61);
    // Rank 3 may be the neighbour that rank 0 waits for.
    CHECK(stagedWaits(files) == Lines{"1>2 30"});
    addStage(3, 59, 61);
    CHECK(stagedWaits(files) == Lines{"0>1 20", "1>2 30", "3>2 1"});
}

TEST_CASE("MindSpeed's second pipeline group joins stages too", "[app]")
{
    const Scratch folder(twoStagesOfTwo("pp_new_stream"));
    const nlohmann::json rank = jsonOf({"ranks", folder.path()})["ranks"][0];
    CHECK(rank["stage_wait_ns"] == 40'000'000);
    CHECK(rank["rank_wait_ns"] == 0);
}

TEST_CASE("findings weigh the ranks with tables alone, and name ops from those that have them", "[app]")
{
    const Scratch folder(twoStagesOfTwo());
    const std::string text = runCommand({"diagnose", folder.path()}).out;
    CHECK(text == Holding{"rank 1, device 0, which has the most exposed communication: 75 % of its time"});
    CHECK(text == Holding{"Transfers between ranks that do not overlap compute take 30 % of the time"});
    CHECK(text == Holding{"--overlap-param-gather"});
    CHECK(text == Holding{"Softmax (+70.0 ms"});
}

TEST_CASE("a rank with tables alone is compared by its collectives", "[app]")
{
    const Scratch folder(twoStagesOfTwo());
    const nlohmann::json comparison =
        jsonOf({"compare", folder.path(), folder.path(), "--base-rank", "0", "--new-rank", "1"});
    const nlohmann::json& ops = comparison["ops"];
    REQUIRE(ops.size() == 2);
    CHECK(ops[0]["name"] == "hcom_batchSendRecv_");
    CHECK(ops[0]["delta_ns"] == 5'000'000);
    CHECK(ops[0]["changes"].empty());
    CHECK(ops[1]["delta_ns"] == 0);
}

} // namespace npuscope::test
