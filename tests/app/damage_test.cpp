#include "base/strings.h"
#include "io/zero_watch.h"
#include "support/catch.h"
#include "support/eager_job.h"
#include "support/json.h"
#include "support/property.h"
#include "support/samples.h"
#include "support/small_demo.h"

namespace npuscope::test {

namespace {

nlohmann::json summaryOfFiles(const Files& files)
{
    const Scratch folder(files);
    const CommandResult result = runCommand({"summary", folder.path(), "--format", "json"});
    return result.status == 0 ? nlohmann::json::parse(result.out) : nlohmann::json{{"refused", result.err}};
}

bool isSameOrSaysSo(const nlohmann::json& damaged, const nlohmann::json& whole)
{
    return damaged.contains("refused") || !damaged["problems"].empty() ||
           damaged["devices"] == whole["devices"];
}

Files filesBelow(const Path& folder)
{
    Files files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file())
            files[entry.path().lexically_relative(folder).generic_string()] = contentOf(entry.path());
    }
    return files;
}

/// Three ranks as text, one as a database, or a raw job.
Files randomJobFiles()
{
    static const Files raw = filesBelow(smallDemoRun("fixed"));
    const int form = anyBetween(0, 3);
    if (form == 0)
        return raw;
    const EagerJob job = randomEagerJob();
    if (form == 1)
        return {{"run.db", job.asDatabase()}};
    Files files;
    for (const int rank : {0, 1, 2})
        files.merge(job.asText(rank));
    return files;
}

std::string tableOfOps(int count, int from = 0)
{
    std::string table = "Name,Start Time(us),Duration(us)\n";
    for (int op = from; op < from + count; ++op)
        table += "op," + std::to_string(1000 + op * 10) + ",5\n";
    return table;
}

} // namespace

TEST_CASE("a zeroed block changes no figure, or makes the run incomplete", "[app]")
{
    CHECK(holdsInFewCases(40, [] {
        Files files = randomJobFiles();
        const nlohmann::json whole = summaryOfFiles(files);
        RC_ASSERT(whole["problems"].empty());
        std::string& content =
            std::next(files.begin(), anyBetween<int>(0, static_cast<int>(files.size()) - 1))->second;
        const std::size_t from = anyBetween<std::size_t>(0, content.size() / 4096) * 4096;
        std::fill_n(content.begin() + static_cast<std::ptrdiff_t>(from),
                    std::min<std::size_t>(4096, content.size() - from), '\0');
        const nlohmann::json damaged = summaryOfFiles(files);
        RC_ASSERT(isSameOrSaysSo(damaged, whole));
        if (!damaged.contains("refused") && damaged["devices"] != whole["devices"])
            RC_ASSERT(damaged["complete"] == false);
    }));
}

TEST_CASE("a removed file or rank changes no figure, or is reported", "[app][bulk]")
{
    CHECK(holdsInFewCases(30, [] {
        Files files = randomJobFiles();
        const nlohmann::json whole = summaryOfFiles(files);
        files.erase(std::next(files.begin(), anyBetween<int>(0, static_cast<int>(files.size()) - 1)));
        RC_ASSERT(isSameOrSaysSo(summaryOfFiles(files), whole));
    }));
    CHECK(holdsInFewCases(6, [] {
        Files files = torchNpuJob(4);
        files["rank0_ascend_pt/profiler_metadata.json"] = files["rank1_ascend_pt/profiler_metadata.json"] =
            R"({"distributed_args":{"world_size":4}})";
        const int gone = anyBetween(0, 3);
        std::erase_if(files,
                      [&](const auto& file) { return file.first.starts_with("rank" + std::to_string(gone)); });
        const nlohmann::json summary = summaryOfFiles(files);
        RC_ASSERT(summary["missing_ranks"].dump() == nlohmann::json{gone}.dump());
        RC_ASSERT(summary["caveats"][0].get<std::string>() == "These findings are based on 3 of 4 ranks.");
    }));
}

TEST_CASE("a file that is cut, doubled or swapped changes no figure, or is reported", "[app]")
{
    CHECK(holdsInFewCases(90, [] {
        Files files = randomJobFiles();
        const nlohmann::json whole = summaryOfFiles(files);
        const auto anyFile = [](Files& among) {
            return std::next(among.begin(), anyBetween<int>(0, static_cast<int>(among.size()) - 1));
        };
        auto& [name, content] = *anyFile(files);
        const int damage = anyBetween(0, 3);
        if (damage == 0) {
            content.resize(anyBetween<std::size_t>(0, content.size()));
        } else if (damage == 1) {
            content += std::string(content);
        } else if (damage == 2) {
            std::swap(content, anyFile(files)->second);
        } else {
            // The file of that name from another recording. A lone database would be that other recording.
            const Files other = randomEagerJob().asText(0);
            if (const auto twin = other.find(name); twin != other.end())
                content = twin->second;
        }
        RC_LOG() << name << ", damage " << damage;
        RC_ASSERT(isSameOrSaysSo(summaryOfFiles(files), whole));
    }));
}

TEST_CASE("zeros are found wherever the reads are cut", "[app]")
{
    CHECK(holds([] {
        const auto length = anyBetween<std::size_t>(0, 40);
        const auto from = anyBetween<std::size_t>(0, 100);
        const std::string text = std::string(from, 'a') + std::string(length, '\0') +
                                 std::string(anyBetween<std::size_t>(0, 50), 'a');
        const auto piece = anyBetween<std::size_t>(1, 70);
        ZeroWatch zeros(16);
        for (std::size_t at = 0; at < text.size(); at += piece)
            zeros.watch(std::string_view(text).substr(at, piece));
        RC_ASSERT(zeros.problemIn("f") ==
                  (length >= 16 ? std::optional(Problem{ProblemKind::ZeroedBlock, "f", Position::byte(from)})
                                : std::nullopt));
    }));
}

TEST_CASE("a rank that is empty or cut off is a problem of its job", "[app]")
{
    for (const std::string& wreck :
         {std::string(), gpuRank(1).substr(0, 30), std::string(R"({"traceEvents":[{"ph")")}) {
        const Scratch job({{"rank0.json", gpuRank(0)}, {"rank2.json", gpuRank(2)}, {"notes.json", "{}"}});
        job.write("rank1.json", wreck);
        const nlohmann::json summary = jsonOf({"summary", job.path()});
        CHECK(summary["complete"] == false);
        CHECK(summary["devices"].size() == 2);
        REQUIRE(summary["problems"].size() == 1);
        CHECK(summary["problems"][0]["file"] == job / "rank1.json");
    }
    const Scratch folders(torchNpuJob(2));
    std::filesystem::create_directory(folders / "other-host_7_ascend_pt");
    CHECK(jsonOf({"summary", folders.path()})["complete"] == false);
}

TEST_CASE("a table appended to itself counts once, and a missing iteration is named", "[app]")
{
    const nlohmann::json doubled = summaryOfFiles({{"ops.csv", tableOfOps(20) + tableOfOps(20)}});
    CHECK(doubled["devices"][0]["op_count"] == 20);
    CHECK(doubled["problems"][0]["kind"] == "repeated-file");
    CHECK(summaryOfFiles({{"ops.csv", tableOfOps(20) + tableOfOps(10)}})["problems"][0]["kind"] ==
          "repeated-rows");
    CHECK(summaryOfFiles({{"ops.csv", tableOfOps(20) + tableOfOps(20, 20)}})["devices"][0]["op_count"] == 40);

    const nlohmann::json gap =
        summaryOfFiles({{"JOB/summary/op_summary_0_2_1.csv", tableOfOps(2)},
                        {"JOB/summary/op_summary_0_2_3.csv", tableOfOps(2, 9)},
                        {"JOB/summary/step_trace_0_2_2.csv", "Iteration ID,Iteration Time(us)\n2,50\n"}});
    CHECK(gap["complete"] == false);
    CHECK(gap["problems"][0]["message"].get<std::string>() == Holding{"though other files have them: 2"});
}

TEST_CASE("input past a limit is refused with that limit's name", "[app]")
{
    const auto refusalOfFile = [](const std::string& name, const std::string& content) {
        return summaryOfFiles({{name, content}}).value("refused", "");
    };
    std::string endless = "Name,Start Time(us),Duration(us)\n";
    for (int op = 0; op < 11'000; ++op)
        endless += "op," + std::to_string(op + 1) + ",864000000000\n";
    CHECK(refusalOfFile("ops.csv", endless) == Holding{"126 years"});
    CHECK(refusalOfFile("ops.csv", tableOfOps(1) + std::string(17 << 20, 'a') + ",1,1\n") ==
          Holding{"16.0 MiB"});
    const Scratch folder;
    CHECK(refusalOf(folder.write("t.json", R"({"meta":")" + std::string(70 << 20, 'a') +
                                               R"(","traceEvents":[]})")) == Holding{"64.0 MiB"});
}

} // namespace npuscope::test
