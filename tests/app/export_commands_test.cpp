#include "base/strings.h"
#include "io/archive.h"
#include "io/folder.h"
#include "present/catalogue.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"
#include "support/small_demo.h"

#include <tuple>

namespace npuscope::test {
namespace {

const Files markupTable{{"ops.csv", "Name,Type,Start Time(us),Duration(us)\n"
                                    "a,<script>alert(1)</script>,1,4\nb,=1+1,6,3\nc,<r><t>卷积</t></"
                                    "r>,10,2\nd,x'); DROP TABLE ops;--,13,1\n"}};

/// The commands that the program's help lists.
Lines listedCommands()
{
    const std::string help = runCommand({"--help"}).out;
    Lines commands;
    for (const std::string_view line : split(std::string_view(help).substr(help.find("Subcommands:")), '\n')) {
        if (line.starts_with("  ") && line[2] != ' ')
            commands.emplace_back(split(trimmed(line), ' ').front());
    }
    return commands;
}

} // namespace

TEST_CASE("every text of the help is in the catalogue", "[app]")
{
    Lines asked = listedCommands();
    asked.emplace_back("--help");
    for (const std::string& first : asked) {
        const std::string help = runCommand({first, "--help"}).out;
        CAPTURE(help);
        CHECK(help == Holding{"Print this help message"});
        CHECK(!contains(help, "has no text for"));
    }
    CHECK(runCommand({"steps", "--lang", "zh", "--help"}).out == Holding{"示例：npuscope steps"});
}

TEST_CASE("every command with a table writes it in every format", "[app]")
{
    struct TableCall {
        Lines arguments;
        /// Text in a cell of the table, and in the JSON.
        std::string cell;
        std::string inJson = cell;
    };
    const Scratch job(torchNpuJob(2));
    const Scratch model(Files{{"model.json", tracedModel()}});
    const std::string slow = smallDemoRun("slow");
    const std::map<std::string, TableCall> calls{
        {"calls", {{job.path()}, "Conv2D1"}},
        {"compare", {{job.path(), job.path()}, "TransData"}},
        {"diagnose", {{slow}, "aicpu-fallback"}},
        {"hotspots", {{job.path()}, "TransData"}},
        {"memory", {{job.path()}, "aten::conv2d"}},
        {"query", {{job.path(), "SELECT name FROM ops"}, "Conv2D1"}},
        {"ranks", {{job.path()}, "Exposed communication", "communication_exposed_ns"}},
        {"series", {{job.path(), job.path(), "--name", "monday", "--name", "tuesday"}, "tuesday"}},
        {"steps", {{job.path()}, "AI CPU", "ai_cpu"}},
        {"tree", {{model.path()}, "Linear"}},
        {"whatif", {{slow, "--scale", "ops=0.5"}, "sum"}}};
    for (const std::string& command : listedCommands()) {
        INFO(command);
        CHECK(calls.contains(command) == contains(runCommand({command, "--help"}).out, "xlsx"));
    }

    const Scratch out;
    for (const auto& [command, call] : calls) {
        for (const std::string extension : {"csv", "md", "json", "xlsx"}) {
            const std::string file = out / Path(command).replace_extension(extension).string();
            INFO(file);
            Lines arguments{command, "-o", file};
            arguments.insert(arguments.end(), call.arguments.begin(), call.arguments.end());
            REQUIRE(runCommand(arguments).status == 0);
            const std::string content = contentOf(file);
            if (extension == "xlsx") {
                Progress unpacking;
                CHECK(contentOf(mountArchive(file, unpacking)->folder / "xl/sharedStrings.xml") ==
                      Holding{call.cell});
            } else if (extension == "json") {
                CHECK(nlohmann::json::parse(content).dump() == Holding{call.inJson});
            } else {
                CHECK(content == Holding{call.cell});
                CHECK(content == Holding{extension == "md" ? "\n|" : "\r\n"});
            }
        }
    }
}

TEST_CASE("names stay text in every format", "[app]")
{
    const Scratch folder(markupTable);
    const Scratch out;
    CHECK(runCommand({"hotspots", folder.path(), "--format", "md"}).out == Holding{R"(\<script\>)"});
    CHECK(runCommand({"hotspots", folder.path(), "--format", "xlsx"}).status == 2);
    CHECK(jsonOf({"calls", folder.path(), "--filter", "1+1"})["rows"].at(0)["duration_ns"] == 3000);
    const auto call = jsonOf({"calls", smallDemoRun("slow"), "--filter", "TopK", "--step", "7"})["rows"].at(0);
    CHECK(std::tuple(call["type"], call["unit"], call["step"]) == std::tuple("TopK", "ai_cpu", 7));

    REQUIRE(runCommand({"hotspots", folder.path(), "-o", out / "h.xlsx"}).status == 0);
    Progress progress;
    const MountPtr book = mountArchive(out / "h.xlsx", progress);
    const std::string sheet = contentOf(book->folder / "xl/worksheets/sheet1.xml");
    for (const std::string part : {R"(state="frozen")", "<autoFilter", "<dataBar", "<v>0.004</v>"})
        CHECK(sheet == Holding{part});
    CHECK_FALSE(contains(sheet, "<f>"));
    CHECK(contentOf(book->folder / "xl/sharedStrings.xml") == Holding{"&lt;t&gt;卷积"});

    REQUIRE(runCommand({"report", folder.path(), "-o", out / "r.html"}).status == 0);
    CHECK(contentOf(out / "r.html") == Holding{"&lt;script&gt;"});
    CHECK_FALSE(contains(contentOf(out / "r.html"), "<script"));
    REQUIRE(runCommand({"convert", folder.path(), "-o", out / "r.sqlite"}).status == 0);
    CHECK(query(out / "r.sqlite", "SELECT type FROM ops WHERE name = 'd'") == Lines{"x'); DROP TABLE ops;--"});
}

TEST_CASE("a report of a comparison has the verdict, the findings and charts, and loads nothing", "[app]")
{
    const Scratch out;
    REQUIRE(runCommand({"report", demoRun("gpu"), demoRun("slow"), "-o", out / "r.html"}).status == 0);
    const std::string page = contentOf(out / "r.html");
    for (const std::string part :
         {"6.6× slower", "op types run on the AI CPU", "<svg", "ConcatV2", "synthetic"})
        CHECK(page == Holding{part});
    CHECK_FALSE(contains(page, "://"));
}

TEST_CASE("Chrome JSON reads back to the same figures, and SQLite holds them", "[app]")
{
    Files files = torchNpuFiles(0);
    files.merge(torchNpuFiles(1, 50));
    const Scratch job(files);
    const Scratch out;
    for (const std::string& path : {job.path(), smallDemoRun("fixed")}) {
        const nlohmann::json devices = jsonOf({"summary", path})["devices"];
        REQUIRE(runCommand({"convert", path, "-o", out / "r.json"}).status == 0);
        CHECK(nlohmann::json::accept(contentOf(out / "r.json")));
        nlohmann::json kept = devices;
        // The file does not tell why a device waited for its host.
        for (nlohmann::json& device : kept) {
            if (path == job.path())
                device.erase("budget_ns");
        }
        CHECK(jsonOf({"summary", out / "r.json"})["devices"] == kept);
        // The trace keeps the pipelines' counters as arguments only.
        nlohmann::json hotspots = jsonOf({"hotspots", path, "--by", "shape"});
        for (nlohmann::json& row : hotspots["rows"])
            row.erase("bound");
        CHECK(jsonOf({"hotspots", out / "r.json", "--by", "shape"}) == hotspots);
        REQUIRE(runCommand({"convert", path, "-o", out / "r.sqlite"}).status == 0);
        CHECK(query(out / "r.sqlite", "SELECT count(*), sum(duration_ns) FROM ops WHERE device = 0") ==
              Lines{devices[0]["op_count"].dump() + "|" + devices[0]["op_time_ns"].dump()});
    }
    CHECK(runCommand({"convert", smallDemoRun("fixed"), "-o", out / "r.txt"}).status == 2);
}

TEST_CASE("in Chinese, text changes, JSON keys do not, and columns stay aligned", "[app]")
{
    const Lines untranslated = untranslatedIds(Language::Chinese);
    CAPTURE(untranslated);
    CHECK(untranslated.empty());
    CHECK(runCommand({"diagnose", smallDemoRun("slow"), "--lang", "zh"}).out ==
          Holding{"种算子在 AI CPU 上执行"});
    CHECK(jsonOf({"steps", smallDemoRun("slow"), "--lang", "zh"}) == jsonOf({"steps", smallDemoRun("slow")}));
    const std::string table = runCommand({"--lang", "zh", "hotspots", smallDemoRun("slow")}).out;
    CHECK(table == Holding{"总耗时"});
    // A Chinese character has three bytes and takes two columns. The rest is ASCII, but for the µ of µs.
    const auto columnsOf = [](std::string_view line) {
        const auto wide =
            std::ranges::count_if(line, [](char byte) { return static_cast<unsigned char>(byte) >= 0xE0; });
        return std::ssize(line) - wide - std::ranges::count(line, '\xC2');
    };
    // The last column is text, which is not padded.
    const auto beforeLast = [](std::string_view line) { return line.substr(0, line.rfind("  ")); };
    CHECK(columnsOf(beforeLast(split(table, '\n').at(0))) == columnsOf(beforeLast(split(table, '\n').at(1))));
}

TEST_CASE("each command has an example in its help, and a place in the man page", "[app]")
{
    const std::string manual = contentOf(NPUSCOPE_SOURCE "/resources/packaging/npuscope.1");
    const Lines commands = listedCommands();
    for (const std::string& command : commands) {
        CHECK(runCommand({command, "--help"}).out == Holding{"Example: npuscope " + command});
        CHECK(manual == Holding{".B " + command + '\n'});
    }
    CHECK(commands.size() == 18);
}

} // namespace npuscope::test
