#include "base/strings.h"
#include "export/comparison_writers.h"
#include "export/series_writers.h"
#include "export/table_writers.h"
#include "pages/compare_page.h"
#include "present/plan_text.h"
#include "support/json.h"
#include "support/samples.h"
#include "widgets/driver.h"

namespace npuscope::test {
namespace {

/// One input of each kind, by the name of its folder.
class InputsOfEachKind {
public:
    InputsOfEachKind()
    {
        for (const auto& [name, content] : torchNpuJob(2))
            m_folder.write("export/" + name, content);
        m_folder.write("gpu/trace.json", tracedModel());
        const std::string totals =
            "OP Type,Core Type,Count,Total Time(us)\nConv2D,AI_CORE,3,600\nCast,AI_CPU,6,330\n";
        const std::string steps =
            "Step,Computing,Communication(Not "
            "Overlapped),Overlapped,Free\n1,310,200,0,490\n2,310,200,0,510\n3,310,0,0,5\n";
        m_folder.write("totals/op_statistic.csv", totals);
        m_folder.write("steps/step_trace_time.csv", steps);
        m_folder.write("tables/op_statistic.csv", totals);
        m_folder.write("tables/step_trace_time.csv", steps);
        m_folder.write(
            "averages/aicore_intermediate_0_detail.csv",
            "full_op_name,execution_time\nDefault/Add-op1,0.5\nDefault/Add-op2,0.25\nDefault/Mul-op3,2\n");
        m_folder.write("log/train.log",
                       "step 1 loss: 2 time: 0.25\nstep 2 loss: 2 time: 0.26\nstep 3 loss: 1 time: 0.25\n");
        REQUIRE(runCommand({"reduce", path("export"), "-o", path("digests")}).status == 0);
        std::filesystem::create_directory(path("converted"));
        REQUIRE(runCommand({"convert", path("export"), "-o", path("converted/run.json")}).status == 0);
    }

    std::string path(const std::string& kind) const { return m_folder / kind; }

    static constexpr std::array kinds{"export",   "gpu", "totals",  "steps",    "tables",
                                      "averages", "log", "digests", "converted"};

private:
    Scratch m_folder;
};

/// The cells of each column by its title. No cell may hold a line end.
std::map<std::string, Lines> columnsOfCsv(const std::string& csv)
{
    std::map<std::string, Lines> columns;
    Lines titles;
    for (const std::string_view line : split(csv, '\n')) {
        if (trimmed(line).empty())
            continue;
        Lines cells(1);
        bool isQuoted = false;
        for (const char c : trimmed(line)) {
            if (c == '"')
                isQuoted = !isQuoted;
            else if (c == ',' && !isQuoted)
                cells.emplace_back();
            else
                cells.back() += c;
        }
        if (titles.empty()) {
            titles = cells;
            continue;
        }
        for (std::size_t column = 0; column < titles.size(); ++column)
            columns[titles[column]].push_back(cells.at(column));
    }
    return columns;
}

/// The table has the rows of `csv`, and each of its columns is one of those. Returns whether there were rows.
bool checkTableAgainst(const Table& table, const std::string& csv)
{
    std::map<std::string, Lines> printed = columnsOfCsv(csv);
    const auto shown = columnsOfCsv(tableAsCsv(table, inEnglish));
    CHECK(shown.empty() == printed.empty());
    for (const auto& [title, cells] : shown) {
        CAPTURE(title);
        CHECK(cells == printed[title]);
    }
    return !shown.empty();
}

/// The page on show has the command's rows, and every column that it shows is the command's. Where the command
/// refuses, the page gives the same remedy. Returns whether there were rows to compare.
bool checkPageAgainst(Driver& app, std::vector<std::string> command)
{
    CAPTURE(command);
    command.insert(command.end(), {"--format", "csv"});
    const CommandResult result = runCommand(command);
    if (result.status != 0) {
        const std::string remedy(trimmed(result.err.substr(result.err.rfind(". ") + 1)));
        CHECK(app.text() == Holding{remedy});
        return false;
    }
    return checkTableAgainst(app.find<Page>().exported().value_or(Page::Export()).table, result.out);
}

} // namespace

TEST_CASE("a command and its page give the same table for each kind of input")
{
    const InputsOfEachKind inputs;
    std::map<std::string, Lines> answered;
    for (const std::string kind : InputsOfEachKind::kinds) {
        CAPTURE(kind);
        const std::string path = inputs.path(kind);
        Driver app(std::vector<Path>{path});
        const auto check = [&](const std::string& question, const Lines& command) {
            if (checkPageAgainst(app, command))
                answered[question].push_back(kind);
        };
        app.showRank(0);
        const nlohmann::json diagnosis = jsonOf({"diagnose", path});
        const std::string overview = app.textWithDetails();
        for (const nlohmann::json& finding : diagnosis.at("findings"))
            CHECK(overview == Holding{finding["title"].get<std::string>()});
        for (const nlohmann::json& entry : diagnosis.at("plan")) {
            CHECK(overview == Holding{inEnglish(describeGain(entry["gain_ns"].get<Nanos>()))});
            answered["plan"].push_back(kind);
        }
        if (runCommand({"whatif", path}).status == 0) {
            app.clickButton("Try a change…");
            // Where no change can be estimated, both give the critical path.
            if (jsonOf({"whatif", path})["method"] == "none")
                check("whatif", {"whatif", path});
            else
                check("whatif", {"whatif", path, "--scale", "ops=0.5"});
        } else {
            CHECK_THROWS(app.find<QPushButton>("Try a change…"));
        }
        app.goTo("Steps");
        check("steps", {"steps", path});
        app.goTo("Operators");
        check("hotspots", {"hotspots", path});
        if (!app.focus().subject().has(Capability::Ops))
            continue;
        app.choose("Group by", "By name");
        check("names", {"hotspots", path, "--by", "name"});
        app.choose("Group by", "By line");
        check("lines", {"hotspots", path, "--by", "line"});
        app.clickTab("Host calls");
        check("host", {"hotspots", path, "--host"});
        if (!app.focus().view()->figures->host.threads.empty() &&
            app.focus().subject().has(Capability::IdleCauses)) {
            app.goTo("Utilization");
            app.clickTab("By cause");
            check("idle", {"hotspots", path, "--idle"});
        }
        app.goTo("Model");
        check("tree", {"tree", path});
        if (app.focus().run()->ranks.size() > 1) {
            app.goTo("Ranks");
            const std::string printed = runCommand({"ranks", path}).out;
            CHECK(app.text() == Holding{std::string(split(printed, '\n').at(1))});
            app.clickTab("Ranks");
            check("ranks", {"ranks", path});
        }
    }
    CHECK(answered["hotspots"] ==
          Lines{"export", "gpu", "totals", "tables", "averages", "digests", "converted"});
    CHECK(answered["names"] == answered["hotspots"]);
    CHECK(answered["steps"] == Lines{"export", "gpu", "steps", "tables", "log", "digests", "converted"});
    CHECK(answered["idle"] == Lines{"export", "gpu"});
    for (const char* question : {"lines", "host", "tree", "ranks", "plan", "whatif"})
        CHECK(answered[question].size() >= 2);
}

TEST_CASE("the calls of the largest hotspot are the same on its page and from the command")
{
    const InputsOfEachKind inputs;
    for (const char* kind : {"export", "gpu", "digests", "converted"}) {
        CAPTURE(kind);
        const std::string path = inputs.path(kind);
        const nlohmann::json largest = jsonOf({"hotspots", path})["rows"][0];
        const CommandResult calls =
            runCommand({"calls", path, "--filter", largest["name"].get<std::string>(), "--unit",
                        largest["unit"].get<std::string>(), "--format", "csv"});
        Driver app(std::vector<Path>{path});
        app.showRank(0);
        app.goTo("Operators");
        CHECK(checkTableAgainst(app.find<TableView>("Calls").shownTable(), calls.out));
    }
}

TEST_CASE("the cores of a kernel are the same on its page and from the command")
{
    const Scratch folder(
        {{"OpBasicInfo.csv", "Op Name,Op Type,Task Duration(us)\nadd,vector,30\n"},
         {"PipeUtilization.csv",
          "block_id,sub_block_id,aiv_time(us),aiv_vec_ratio\n0,vector0,10,0.1\n1,vector0,30,0.3\n"}});
    Driver app({folder.path()});
    app.goTo("Operators");
    app.clickTab("Cores");
    CHECK(checkTableAgainst(app.find<TableView>("Calls").shownTable(),
                            runCommand({"hotspots", folder.path(), "--cores", "--format", "csv"}).out));
}

TEST_CASE("beside a trace of the host alone, the steps are the log's in the window and from the command")
{
    const Scratch folder(
        {{"trace.json", eventArray({slice("user_annotation", "ProfilerStep#1", 9, 9, 0, 1000),
                                    slice("cpu_op", "aten::mm", 9, 9, 10, 500)})},
         {"train.log", "step 1 loss: 2 time: 0.25\nstep 2 loss: 2 time: 0.25\nstep 3 loss: 1 time: 0.25\n"}});
    CHECK(jsonOf({"steps", folder.path()})["typical_step_ns"] == 250'000'000);
    Driver app({folder.path()});
    CHECK(app.text() == Holding{"250 ms"});
    app.goTo("Steps");
    CHECK(checkPageAgainst(app, {"steps", folder.path()}));
}

TEST_CASE("the Compare page and the commands judge each kind of input alike")
{
    const InputsOfEachKind inputs;
    const std::string base = inputs.path("export");
    for (const std::string kind : std::span(InputsOfEachKind::kinds).subspan(1)) {
        CAPTURE(kind);
        Driver app(std::vector<Path>{base, inputs.path(kind)});
        app.goTo("Compare");
        const std::optional<ComparisonAnswer>& shown = app.find<ComparePage>().shown();
        REQUIRE(shown);
        CHECK(nlohmann::json::parse(comparisonAsJson(*shown, inEnglish)) ==
              jsonOf({"compare", base, inputs.path(kind)}));
    }

    std::vector<Path> paths;
    Lines command{"series"};
    for (const char* kind : InputsOfEachKind::kinds) {
        paths.emplace_back(inputs.path(kind));
        command.push_back(inputs.path(kind));
    }
    Driver app(paths);
    app.goTo("Compare");
    app.clickTab("Series");
    REQUIRE(app.find<ComparePage>().series());
    CHECK(nlohmann::json::parse(seriesAsJson(*app.find<ComparePage>().series(), inEnglish)) == jsonOf(command));
}

} // namespace npuscope::test
