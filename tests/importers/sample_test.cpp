#include "base/strings.h"
#include "support/catch.h"
#include "support/samples.h"
#include "support/sectioned_trace.h"
#include "workspace/run_sample.h"

namespace npuscope::test {

namespace {

std::optional<SampleAnswer> sampleOfFiles(const Files& files, std::uint64_t leastBytes = 0)
{
    const Scratch folder(files);
    Progress progress;
    return sampleRun(findOnlyRun(folder.path()), leastBytes, progress);
}

} // namespace

TEST_CASE("a sample finds the ops behind the host's calls, with or without the names of the processes",
          "[importers]")
{
    const std::string trace = sectionedTrace();
    for (const Files& files :
         {Files{{"t.json", trace}}, Files{{"t.json", replaced(trace, "process_name", "process_nome")}},
          Files{{"a_ascend_pt/ASCEND_PROFILER_OUTPUT/trace_view.json", trace}}}) {
        const std::optional<SampleAnswer> sample = sampleOfFiles(files);
        REQUIRE(sample);
        REQUIRE(sample->table.rows.size() == 2);
        CHECK(sample->table.rows[0][0] == Cell(std::string("MatMul")));
        CHECK(std::get<double>(sample->table.rows[0][2]) == Approx(0.75).margin(0.02));
        CHECK(std::get<double>(sample->table.rows[1][2]) == Approx(0.25).margin(0.02));
        CHECK(inEnglish(sample->caveat) == Holding{"estimates"});
    }
}

TEST_CASE("a sample of a trace that is cut or partly overwritten still has the true shares", "[importers]")
{
    std::string trace = sectionedTrace();
    const std::size_t tenth = trace.size() / 10;
    SECTION("cut")
    {
        trace.resize(9 * tenth);
    }
    SECTION("overwritten")
    {
        trace.replace(6 * tenth, tenth, tenth, GENERATE('\0', 'x'));
    }
    const std::optional<SampleAnswer> sample = sampleOfFiles({{"t.json", trace}});
    REQUIRE(sample);
    CHECK(std::get<double>(sample->table.rows.at(0).at(2)) == Approx(0.75).margin(0.02));
}

TEST_CASE("a trace that is small, packed, beside an op table or short of ops gives no sample", "[importers]")
{
    const std::string trace = sectionedTrace();
    CHECK_FALSE(sampleOfFiles({{"t.json", trace}}, trace.size() + 1));
    CHECK_FALSE(sampleOfFiles({{"t.json.gz", gzipped(trace)}}));
    CHECK_FALSE(sampleOfFiles({{"t.json", replaced(trace, "Task Type", "Task Kind")}}));
    CHECK_FALSE(sampleOfFiles({{"t.json", tracedModel()}}));
    CHECK_FALSE(sampleOfFiles(torchNpuFiles(0)));
}

} // namespace npuscope::test
