#include "base/pattern.h"
#include "base/strings.h"
#include "cli/command.h"
#include "io/archive.h"
#include "present/catalogue.h"
#include "present/queries.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/layered_trace.h"
#include "support/samples.h"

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

} // namespace

TEST_CASE("a query answers as the exported database does", "[app]")
{
    const Scratch folder(torchNpuJob(3));
    const Scratch out;
    REQUIRE(runCommand({"convert", folder.path(), "-o", out / "a.sqlite"}).status == 0);
    const std::string sql = GENERATE(
        as<std::string>(), "select device, type, count(*), sum(duration_ns) from ops group by 1, 2",
        "select type, count(*) from ops where device = 2 group by type order by type desc",
        "select rank, o.start_ns, kind from collectives join ops o using (device, op) join devices using "
        "(device) order by 1, 2",
        "select a.device, a.op from ops a join ops b on b.device = a.device and b.op = a.op + 1 where b.type = "
        "'Cast' order by 1, 2",
        "select device, step, type, count(*), max(op) from ops group by device, input_shapes, 2, 3 order by 5, "
        "1",
        "select device, duration_ns, count(*) from ops group by device, flops, duration_ns order by 1, "
        "2",
        "select count(*) from ops where op = 1.5 or device = -1",
        "select count(*) from ops where op = '3' and device = 1", "select count(*) from ops where op = -4",
        "select rank, count(*), max(name) from slices group by rank",
        "select number, idle_ns, complete from steps, run where device = 1");
    CAPTURE(sql);
    CHECK(rowsOfQuery(folder.path(), sql) == query(out / "a.sqlite", sql));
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
    CHECK(runCommand({"query", folder.path(), "tables"}).out == Holding{"collectives  device, op, kind"});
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
    for (const char* sheet : {R"("hotspots" sheetId="1")", "By shape", "By module", "Budget"})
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
    setLanguage(Language::English);
}

} // namespace npuscope::test
