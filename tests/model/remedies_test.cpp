#include "base/strings.h"
#include "findings/remedies.h"
#include "findings/rule.h"
#include "support/catch.h"
#include "support/json.h"

#include <filesystem>
#include <set>

namespace npuscope::test {

namespace {

/// A row of `remedies.json`, read apart from the product's own reader.
struct TableRow {
    std::string id;
    std::string finding;
    std::string text;
    std::string framework;
    std::string device;
    Lines needs;
    Lines unless;
    std::string code;
    std::string source;
    bool hasChange = false;
};

std::vector<TableRow> readRemedyTable()
{
    const nlohmann::json table =
        nlohmann::json::parse(contentOf(NPUSCOPE_SOURCE "/resources/knowledge/remedies.json"));
    std::vector<TableRow> rows;
    for (const nlohmann::json& row : table.at("remedies")) {
        const std::string id = row.at("id");
        rows.push_back({id, row.at("finding"), row.value("text", id), row.value("framework", ""),
                        row.value("device", ""), row.value("needs", Lines()), row.value("unless", Lines()),
                        row.value("code", ""), row.value("source", ""), row.contains("change")});
    }
    return rows;
}

/// The facts of a run by their names in the table, each with the value that makes it hold.
const std::map<std::string, std::pair<std::optional<bool> RunFacts::*, bool>> runFactsByName{
    {"training", {&RunFacts::trains, true}},
    {"inference", {&RunFacts::trains, false}},
    {"optimizer", {&RunFacts::hasOptimizer, true}},
    {"serving", {&RunFacts::serves, true}},
    {"graph-launches", {&RunFacts::launchesGraphs, true}},
    {"compiled", {&RunFacts::isCompiled, true}},
    {"bfloat16", {&RunFacts::usesBFloat16, true}},
    {"no-stacks", {&RunFacts::hasStacks, false}},
    {"kernel-test", {&RunFacts::isKernelTest, true}},
    {"pipeline", {&RunFacts::isPipelineStage, true}},
    {"launch-blocking", {&RunFacts::blocksLaunches, true}}};

const std::map<std::string, Framework> frameworksByName{{"PyTorch", Framework::PyTorch},
                                                        {"TensorFlow", Framework::TensorFlow},
                                                        {"MindSpore", Framework::MindSpore},
                                                        {"Paddle", Framework::Paddle}};

/// All that decides which remedies a finding gets.
struct Circumstances {
    std::string framework;
    bool onAscend = false;
    Lines facts;
};

/// The remedy that is the row's own, and not another row's with the same id.
std::optional<Remedy> offerOf(const TableRow& row, const Circumstances& given)
{
    Finding finding{.id = row.finding, .title = asText("title")};
    RunFacts facts;
    for (const std::string& name : given.facts) {
        if (const auto found = runFactsByName.find(name); found != runFactsByName.end())
            facts.*found->second.first = found->second.second;
        else
            finding.see(name).factor = 0.5;
    }
    for (const Remedy& remedy :
         remediesFor(finding, facts, frameworksByName.at(given.framework), given.onAscend)) {
        if (remedy.id == row.id && remedy.text.id == "remedy." + row.text &&
            remedy.code == replaced(row.code, "{0}", "") &&
            remedy.sign == (row.needs.empty() ? "" : row.needs.front()))
            return remedy;
    }
    return std::nullopt;
}

/// Whether another row would give the very same offer, so that withholding this one cannot be seen.
bool hasTwinIn(const std::vector<TableRow>& table, const TableRow& row, const Circumstances& given)
{
    const auto isGiven = [&](const std::string& name) { return std::ranges::count(given.facts, name) > 0; };
    return std::ranges::any_of(table, [&](const TableRow& other) {
        return &other != &row && other.finding == row.finding && other.id == row.id && other.text == row.text &&
               other.code == row.code && (other.framework.empty() || other.framework == given.framework) &&
               (other.device.empty() || (other.device == "ascend") == given.onAscend) &&
               std::ranges::all_of(other.needs, isGiven) && std::ranges::none_of(other.unless, isGiven);
    });
}

/// Earlier rows may take the row's id or its place among the three. A fact that rules those out makes room.
std::optional<Circumstances> findCircumstancesFor(const std::vector<TableRow>& table, const TableRow& row)
{
    std::vector<Lines> choices{row.needs};
    for (const TableRow& other : table) {
        for (const std::string& name : other.unless) {
            if (other.finding == row.finding && std::ranges::count(row.unless, name) == 0)
                choices.emplace_back(row.needs).push_back(name);
        }
    }
    for (const Lines& facts : choices) {
        for (const auto& [framework, value] : frameworksByName) {
            for (const bool onAscend : {true, false}) {
                Circumstances given{framework, onAscend, facts};
                if ((row.framework.empty() || row.framework == framework) &&
                    (row.device.empty() || (row.device == "ascend") == onAscend) && offerOf(row, given))
                    return given;
            }
        }
    }
    return std::nullopt;
}

std::string sourcesOfRules()
{
    std::string text = contentOf(NPUSCOPE_SOURCE "/resources/knowledge/findings.json") +
                       contentOf(NPUSCOPE_SOURCE "/model/memory/peak_advice.cpp");
    for (const auto& entry : std::filesystem::recursive_directory_iterator(NPUSCOPE_SOURCE "/model/findings")) {
        if (entry.is_regular_file())
            text += contentOf(entry.path());
    }
    return text;
}

} // namespace

TEST_CASE("each remedy is offered when its needs hold, and is withheld by each fact against it", "[model]")
{
    const std::vector<TableRow> table = readRemedyTable();
    REQUIRE(table.size() > 100);
    for (const TableRow& row : table) {
        CAPTURE(row.finding, row.id, row.text, row.framework, row.device, row.needs);
        const std::optional<Circumstances> given = findCircumstancesFor(table, row);
        CHECK(given.has_value());
        if (!given)
            continue;
        CHECK(offerOf(row, *given)->effect.has_value() == row.hasChange);
        const auto isWithheld = [&](const Circumstances& other) {
            return !offerOf(row, other) || hasTwinIn(table, row, other);
        };
        for (const std::string& fact : row.unless) {
            CAPTURE(fact);
            Circumstances against = *given;
            against.facts.push_back(fact);
            CHECK(isWithheld(against));
        }
        for (const std::string& need : row.needs) {
            CAPTURE(need);
            Circumstances lacking = *given;
            std::erase(lacking.facts, need);
            CHECK(isWithheld(lacking));
        }
        if (!row.device.empty())
            CHECK(isWithheld({given->framework, !given->onAscend, given->facts}));
        for (const auto& [framework, value] : frameworksByName) {
            if (!row.framework.empty() && framework != row.framework)
                CHECK(isWithheld({framework, given->onAscend, given->facts}));
        }
    }
}

TEST_CASE("each remedy has its words and its source, and names only facts that can be established", "[model]")
{
    const std::string sources = sourcesOfRules();
    const auto canBeSet = [&](const std::string& fact) {
        return runFactsByName.contains(fact) || contains(sources, '"' + fact + '"');
    };
    for (const TableRow& row : readRemedyTable()) {
        CAPTURE(row.finding, row.id, row.text);
        CHECK(std::ranges::count(allRules(), row.finding, &Rule::id) == 1);
        CHECK(hasWording("remedy." + row.text));
        CHECK((row.code.empty() || !row.source.empty()));
        CHECK((row.framework.empty() || frameworksByName.contains(row.framework)));
        CHECK(std::set<std::string>{"", "ascend", "gpu"}.contains(row.device));
        for (const std::string& need : row.needs) {
            CAPTURE(need);
            CHECK(hasWording("fact." + need));
            CHECK(canBeSet(need));
        }
        for (const std::string& fact : row.unless) {
            CAPTURE(fact);
            CHECK(canBeSet(fact));
        }
    }
}

TEST_CASE("a finding gets at most three remedies, and code for a guessed framework says which", "[model]")
{
    Finding finding{.id = "launch-bound", .title = asText("title")};
    for (const char* sign : {"host-waits", "compiling", "optimizer-ops"})
        finding.see(sign);
    CHECK(remediesFor(finding, {}, Framework::PyTorch, true).size() == 3);

    finding = {.id = "input-bound", .title = asText("title")};
    finding.see("loader");
    CHECK(remediesFor(finding, {}, Framework::Unknown, true).at(0).code == Holding{"# PyTorch\n"});
    CHECK_FALSE(contains(remediesFor(finding, {}, Framework::PyTorch, true).at(0).code, "# PyTorch"));
}

} // namespace npuscope::test
