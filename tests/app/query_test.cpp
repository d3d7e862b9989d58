#include "base/pattern.h"
#include "base/strings.h"
#include "cli/command.h"
#include "io/archive.h"
#include "present/catalogue.h"
#include "present/queries.h"
#include "present/wording.h"
#include "sql/run_queries.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/layered_trace.h"
#include "support/samples.h"

#include <fmt/format.h>

#include <tuple>

namespace npuscope::test {

namespace {

/// As `query` of the test support spells them.
Lines rowsOfQuery(const std::string& path, const std::string& sql)
{
    const CommandResult result = runCommand({"query", path, sql, "--format", "csv"});
    REQUIRE(result.err.empty());
    Lines rows;
    for (const std::string_view line : split(trimmed(result.out), '\n'))
        rows.push_back(replaced(trimmed(line), ",", "|"));
    rows.erase(rows.begin());
    return rows;
}

/// Two devices with that many steps of three ops.
RunQueries queriesOnSteps(const Scratch& folder, int steps, QueryLimits limits = {})
{
    std::string table = "Device_id,Step Id,Name,Start Time(us),Duration(us)\n";
    for (int op = 0; op < 6 * steps; ++op)
        table += fmt::format("{},{},op{},{},5\n", op % 2, op / 6 + 1, op / 2, 1000 + op * 10);
    const auto workspace = std::make_shared<Workspace>(0);
    Progress progress;
    return {workspace, workspace->open(findOnlyRun(folder.write("ops.csv", table)), {}, progress), limits};
}

} // namespace

TEST_CASE("a query answers as the exported database does", "[app]")
{
    const Scratch folder(torchNpuJob(3));
    const Scratch out;
    REQUIRE(runCommand({"convert", folder.path(), "-o", out / "a.sqlite"}).status == 0);
    const Lines statements{
        "select device, type, count(*), sum(duration_ns) from ops group by 1, 2",
        "select type, count(*) from ops where device = 2 group by type order by type desc",
        ("select rank, o.start_ns, kind from collectives join ops o using (device, op) join devices using "
         "(device) order by 1, 2"),
        ("select a.device, a.op from ops a join ops b on b.device = a.device and b.op = a.op + 1 where b.type "
         "= 'Cast' order by 1, 2"),
        ("select device, step, type, count(*), max(op) from ops group by device, input_shapes, 2, 3 order by "
         "5, 1"),
        ("select device, duration_ns, count(*) from ops group by device, flops, duration_ns order by 1, 2"),
        "select count(*) from ops where op = 1.5 or device = -1",
        "select count(*) from ops where op = '3' and device = 1",
        "select count(*) from ops where op = -4",
        "select rank, count(*), max(name) from slices group by rank",
        ("select s.device, number, count(*), max(name) from steps s join ops o on o.step = s.number group by "
         "1, 2"),
        ("select a.device, a.op, ifnull(b.op, -1) from ops a left join ops b on b.device = a.device and b.step "
         "= a.step || '' and b.type = a.type order by 1, 2, 3"),
        "select count(*), sum(b.duration_ns) from ops a join ops b using (op)",
        ("select number, count(*) from steps s join ops o on o.start_ns >= s.start_ns and o.start_ns < "
         "s.start_ns + 400000 group by 1"),
        "select count(*) from ops a join slices b on b.name = a.framework_op or b.duration_ns = a.duration_ns",
        "select count(*) from ops a join ops b on b.type = lower(a.type) collate nocase",
        "select number, (select count(*) from ops where step = number + 0.0) from steps order by 1",
        "select number, idle_ns, complete from steps, run where device = 1"};
    for (const std::string& sql : statements) {
        CAPTURE(sql);
        CHECK(rowsOfQuery(folder.path(), sql) == query(out / "a.sqlite", sql));
    }
}

TEST_CASE("the schema has modules and FLOP, and every ready query runs", "[app]")
{
    const Scratch folder({{"a.json", layeredTrace(twoBlocks(100))}});
    CHECK(rowsOfQuery(folder.path(),
                      "select module, module_path, cast(flops as integer) from ops where op = 3") ==
          Lines{"Linear|Net_0 > Block_1 > Linear_1|2147483648"});
    CHECK(rowsOfQuery(folder.path(), "select sum(time_ns), sum(self_ns) from modules where class = 'Block'") ==
          Lines{"280000|0"});
    CHECK(jsonOf({"query", folder.path(), "select o.op + 0.5, 1 a, 2 a from ops o limit 1"})["rows"][0] ==
          nlohmann::json{{"o.op + 0.5", 0.5}, {"a", 1}, {"a:2", 2}});
    for (const ReadyQuery& ready : readyQueries())
        CHECK(runCommand({"query", folder.path(), std::string(ready.key)}).err.empty());
    CHECK(runCommand({"query", folder.path(), "tables"}).out == Holding{"collectives      device, op, kind"});
}

TEST_CASE("a query can only read, and a bad one gives SQLite's message", "[app]")
{
    const Scratch folder(torchNpuFiles(0));
    const Scratch out;
    for (const std::string& sql :
         Lines{"attach '" + out / "x.db" + "' as x", "vacuum into '" + out / "x.db" + "'", "delete from steps",
               "create table t(a)", "create temp table t(a)", "pragma query_only = off", "drop table ops",
               "update sqlite_master set name = 'x'", "select 1; select 2", "select load_extension('x')",
               "-- nothing", ""}) {
        CAPTURE(sql);
        CHECK(runCommand({"query", folder.path(), sql}).status == 2);
    }
    CHECK(std::filesystem::is_empty(out.path()));
    CHECK(runCommand({"query", folder.path(), "select nothing_here from ops"}).err ==
          Holding{"no such column: nothing_here"});
    CHECK(runCommand({"query", folder.path(), "select 1; -- done"}).status == 0);
}

TEST_CASE("calls have their shapes, module and line, and the workbook of hotspots has sheets to read", "[app]")
{
    const Scratch folder({{"a.json", tracedModel()}});
    const nlohmann::json call = jsonOf({"calls", folder.path(), "--filter", "splitKreduce"})["rows"][0];
    CHECK(std::tuple(call["module"], call["model_line"], call["shapes"]) ==
          std::tuple("Linear_1", "net.py(5): train", "1024,1024;1024,1024"));

    const Scratch out;
    REQUIRE(runCommand({"hotspots", folder.path(), "-o", out / "a.xlsx"}).status == 0);
    Progress progress;
    const MountPtr book = mountArchive(out / "a.xlsx", progress);
    for (const char* sheet : {R"("Hotspots" sheetId="1")", "By shape", "By module", "Budget"})
        CHECK(contentOf(book->folder / "xl/workbook.xml") == Holding{sheet});
    CHECK(contentOf(book->folder / "xl/sharedStrings.xml") == Holding{"Total time (ms)"});
    CHECK(contentOf(book->folder / "xl/worksheets/sheet3.xml") == Holding{"<v>0.06</v>"});
}

TEST_CASE("converted JSON has no slices that overlap in part on one thread", "[app]")
{
    const Scratch folder(
        {{"a.json", eventArray({slice("x", "first", 1, 1, 10, 20), slice("x", "inner", 1, 1, 12, 3),
                                slice("x", "across", 1, 1, 20, 20), slice("x", "later", 1, 1, 50, 5)})}});
    const Scratch out;
    REQUIRE(runCommand({"convert", folder.path(), "-o", out / "a.json"}).status == 0);
    std::map<std::string, nlohmann::json> threads;
    const nlohmann::json trace = nlohmann::json::parse(contentOf(out / "a.json"));
    for (const nlohmann::json& each : trace["traceEvents"])
        threads[each["name"]] = each.value("tid", 0);
    CHECK((threads["first"] == threads["inner"] && threads["first"] == threads["later"] &&
           threads["first"] != threads["across"]));
}

TEST_CASE("all help speaks Chinese", "[app]")
{
    const Pattern english(R"([A-Za-z]+ [a-z]+ [a-z]+ |Options:|Subcommands:)");
    CHECK_FALSE(english.isFoundIn(runCommand({"--lang", "zh", "--help"}).out));
    for (const Command* command : allCommands()) {
        const std::string help = runCommand({command->name, "--lang", "zh", "--help"}).out;
        CAPTURE(help);
        CHECK_FALSE(english.isFoundIn(help.substr(0, help.find("示例："))));
    }
}

TEST_CASE("a join of ten times the rows reads ten times the rows", "[app]")
{
    const auto [sql, matchesForStep] = GENERATE(table<std::string, std::int64_t>(
        {{"select count(*) from steps s join ops o on o.step = s.number", 12},
         {"select count(*) from steps s join ops o on o.step = s.number and o.device = s.device", 6},
         {"select count(*) from ops a join ops b using (name)", 12},
         {"select count(*) from ops a join ops b using (op)", 12},
         {"select count(*) from ops a join ops b on b.start_ns between a.start_ns and a.start_ns + 1", 6},
         {"select sum((select count(*) from ops where step = number)) from steps", 12}}));
    CAPTURE(sql);
    std::vector<std::uint64_t> rowsRead;
    for (const int steps : {20, 200}) {
        const Scratch folder;
        RunQueries queries = queriesOnSteps(folder, steps);
        Progress progress;
        CHECK(std::get<std::int64_t>(queries.run(sql, 1, progress).table.rows[0][0]) == matchesForStep * steps);
        rowsRead.push_back(queries.rowsRead());
    }
    CHECK(rowsRead[1] < 11 * rowsRead[0]);
}

TEST_CASE("a runaway query is stopped with its reason, and the next one runs", "[app]")
{
    const Scratch folder;
    RunQueries queries = queriesOnSteps(folder, 10, {.bytes = 1 << 20, .steps = 1'000'000});
    const auto outcomeOf = [&](std::string_view sql) -> std::string {
        try {
            Progress progress;
            queries.run(sql, std::numeric_limits<std::size_t>::max(), progress);
            return "done";
        } catch (const QueryError& error) {
            return describeError(error, inEnglish);
        }
    };
    CHECK(outcomeOf("select * from ops, steps, ops b") == Holding{"of memory"});
    CHECK(outcomeOf("select * from ops a, steps, ops b order by a.name || b.name") == Holding{"of memory"});
    CHECK(outcomeOf("with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n") ==
          Holding{"far too much work"});
    CHECK(outcomeOf("select * from ops") == "done");
}

} // namespace npuscope::test
