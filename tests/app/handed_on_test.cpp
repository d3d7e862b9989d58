#include "base/strings.h"
#include "export/html.h"
#include "io/archive.h"
#include "io/folder.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"
#include "support/small_demo.h"

namespace npuscope::test {
namespace {

/// Each text that lies between `open` and the next `close`.
Lines textsBetween(const std::string& text, const std::string& open, const std::string& close)
{
    Lines found;
    for (std::size_t at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
        at += open.size();
        found.push_back(text.substr(at, text.find(close, at) - at));
    }
    return found;
}

/// The workbook that a command writes.
class WrittenWorkbook {
public:
    explicit WrittenWorkbook(Lines arguments)
    {
        arguments.insert(arguments.end(), {"-o", m_out / "book.xlsx"});
        REQUIRE(runCommand(arguments).status == 0);
        Progress progress;
        m_book = mountArchive(m_out / "book.xlsx", progress);
    }

    std::string part(const std::string& name) const { return contentOf(m_book->folder / "xl" / name); }
    Lines sheetNames() const { return textsBetween(part("workbook.xml"), "<sheet name=\"", "\""); }

    /// Each row, with a bar after each cell that is not empty.
    Lines rows(const std::string& sheet) const
    {
        const Lines texts = textsBetween(part("sharedStrings.xml"), "<si><t", "</t>");
        Lines lines;
        for (const std::string& row : textsBetween(xmlOf(sheet), "<row ", "</row>")) {
            std::string& line = lines.emplace_back();
            for (const std::string& cell : textsBetween(row, "<c ", "</c>")) {
                std::string value = textsBetween(cell, "<v>", "</v>").at(0);
                if (contains(cell, R"(t="s")")) {
                    const std::string& text = texts.at(std::stoul(value));
                    value = text.substr(text.find('>') + 1);
                }
                line += value + '|';
            }
        }
        return lines;
    }

    bool wraps(const std::string& sheet, const std::string& cell) const
    {
        const std::string style = textsBetween(xmlOf(sheet), "<c r=\"" + cell + "\" s=\"", "\"").at(0);
        const std::string styles = textsBetween(part("styles.xml"), "<cellXfs", "</cellXfs>").at(0);
        return contains(textsBetween(styles, "<xf ", "<xf ").at(std::stoul(style)), "wrapText");
    }

    std::string xmlOf(const std::string& sheet) const
    {
        const Lines names = sheetNames();
        const auto found = std::ranges::find(names, sheet);
        REQUIRE(found != names.end());
        return part("worksheets/sheet" + std::to_string(found - names.begin() + 1) + ".xml");
    }

private:
    Scratch m_out;
    MountPtr m_book;
};

std::string reportPageOf(const std::string& path)
{
    const Scratch out;
    REQUIRE(runCommand({"report", path, "-o", out / "r.html"}).status == 0);
    return contentOf(out / "r.html");
}

/// The labels with that anchor in the card with that title.
Lines axisLabelsOf(const std::string& page, const std::string& card, const std::string& anchor)
{
    const std::string html = textsBetween(page, "<h2>" + card + "</h2>", "</section>").at(0);
    return textsBetween(html, "text-anchor=\"" + anchor + "\">", "<");
}

} // namespace

TEST_CASE("handed on: every sheet names its run and rank, and those of ops their range and filter", "[app]")
{
    const Scratch job(torchNpuJob(2));
    const WrittenWorkbook book({"hotspots", job.path(), "--rank", "1", "--filter", "cast", "--unit", "ai_cpu"});
    for (const std::string& sheet : book.sheetNames()) {
        CHECK(book.rows(sheet).at(0).starts_with("Run: "));
        CHECK(book.rows(sheet).at(0) == Holding{"rank 1"});
    }
    CHECK(book.rows("Hotspots").at(0) == Holding{"whole capture · AI CPU only · name contains “cast”"});
    CHECK(book.rows("Budget").at(0) == Holding{"not filtered"});
    CHECK(WrittenWorkbook({"calls", smallDemoRun("slow"), "--step", "7"}).rows("Calls").at(0) ==
          Holding{"step 7"});
    CHECK(WrittenWorkbook({"ranks", job.path()}).rows("Ranks").at(0) == Holding{"ranks 0–1"});
    CHECK(WrittenWorkbook({"steps", job.path(), "--lang", "zh"}).rows("迭代").at(0).starts_with("数据："));
    const Lines compared =
        WrittenWorkbook({"compare", smallDemoRun("slow"), smallDemoRun("fixed")}).rows("Differences");
    CHECK(compared.at(0).starts_with("Base: slow"));
    CHECK(
        std::ranges::none_of(compared, [](const std::string& row) { return row.starts_with("cause|idle|"); }));
}

TEST_CASE("handed on: a caption is masked and stays text", "[app]")
{
    const Scratch job(torchNpuJob(1));
    const WrittenWorkbook book({"hotspots", job.path(), "--filter", "_x0041_ password=hunter22"});
    CHECK(book.rows("Hotspots").at(0) == Holding{"_x005F_x0041_ password=***"});
}

TEST_CASE("handed on: the first sheet has milliseconds and words, and a query keeps its numbers", "[app]")
{
    const Scratch job(torchNpuJob(1));
    const Lines rows = WrittenWorkbook({"hotspots", job.path(), "--unit", "ai_cpu"}).rows("Hotspots");
    CHECK(rows.at(1).starts_with("Name|Unit|Count|Total time (ms)|"));
    CHECK(rows.at(2).starts_with("Cast|AI CPU|3|0.3|"));
    CHECK(WrittenWorkbook({"hotspots", job.path(), "--unit", "ai_cpu", "--by", "unit"})
              .rows("Hotspots")
              .at(2)
              .starts_with("AI CPU|AI CPU|"));
    const WrittenWorkbook query({"query", job.path(), "SELECT 'a' AS x UNION ALL SELECT 123456"});
    CHECK(query.part("worksheets/sheet1.xml") == Holding{"<v>123456</v>"});
}

TEST_CASE("handed on: shapes have their own column", "[app]")
{
    const Scratch folder(
        Files{{"ops.csv", "Name,Type,Start Time(us),Duration(us),Input Shapes\na,Add [x],1,4,\"2,3;3\"\n"}});
    const WrittenWorkbook book({"hotspots", folder.path(), "--by", "shape"});
    for (const std::string sheet : {"Hotspots", "By shape"}) {
        CHECK(book.rows(sheet).at(1).starts_with("Name|Input shapes|"));
        CHECK(book.rows(sheet).at(2).starts_with("Add [x]|2,3;3|"));
    }
}

TEST_CASE("handed on: findings wrap, and names of ops do not", "[app]")
{
    const WrittenWorkbook book({"hotspots", smallDemoRun("slow")});
    CHECK(book.wraps("Findings", "C3"));
    CHECK(textsBetween(book.xmlOf("Findings"), R"(<row r="3")", ">").at(0) == Holding{"customHeight"});
    CHECK_FALSE(book.wraps("Hotspots", "A3"));
}

TEST_CASE("handed on: one workbook holds all ranks", "[app]")
{
    const Scratch job(torchNpuJob(2));
    const std::string step = std::to_string(jsonOf({"calls", job.path()})["rows"][0]["step"].get<int>());
    const WrittenWorkbook book(
        {"hotspots", job.path(), "--all-ranks", "--step", step, "--filter", "Cast", "--top", "1"});
    const Lines rows = book.rows("Hotspots");
    REQUIRE(rows.size() == 4);
    CHECK(rows[0] == Holding{"ranks 0–1 · step " + step});
    for (const std::size_t rank : {0, 1}) {
        CHECK(rows[2 + rank].starts_with(std::to_string(rank) + '|'));
        CHECK(rows[2 + rank] == Holding{"|Cast|AI CPU|1|0.1|"});
    }
    CHECK(book.rows("Budget").back().starts_with("1|"));

    const Scratch out;
    CHECK(runCommand({"hotspots", job.path(), "--all-ranks", "--format", "csv"}).err == Holding{"FILE.xlsx"});
    CHECK(runCommand({"hotspots", job.path(), "--all-ranks", "--rank", "1", "-o", out / "a.xlsx"}).status == 2);
}

TEST_CASE("handed on: the axes of a report have round ticks", "[app]")
{
    const Scratch job(torchNpuJob(1));
    const Lines times = axisLabelsOf(reportPageOf(job.path()), "Utilization", "middle");
    CHECK(times.at(1) == "0.5 ms");
    CHECK(times.at(2) == "1.0 ms");
    const std::string page = reportPageOf(smallDemoRun("slow"));
    CHECK(axisLabelsOf(page, "Step time", "end").at(1) == "200 ms");
    for (const std::string& step : axisLabelsOf(page, "Step time", "middle"))
        CHECK(std::stoi(step) % 5 == 0);
}

TEST_CASE("handed on: a report breaks only overlong names, and prints light with repeated titles", "[app]")
{
    const std::string overlong(40, 'x');
    const Table table{{{"name", asText("Name")}}, {{std::string("FlashAttentionScoreGrad")}, {overlong}}};
    const std::string page = htmlPage("", tableAsHtml(table, inEnglish), inEnglish);
    CHECK(page == Holding{"<td>FlashAttentionScoreGrad</td>"});
    CHECK(page == Holding{R"(<td class="long">)" + overlong});
    CHECK(textsBetween(page, "\ntd, th {", "}").at(0) == Holding{"overflow-wrap: normal"});
    for (const std::string part : {"<thead>", "@media print", "@media screen and (prefers-color-scheme: dark)"})
        CHECK(page == Holding{part});
}

} // namespace npuscope::test
