#include "base/masking.h"
#include "base/strings.h"
#include "export/workbook.h"
#include "io/archive.h"
#include "saved/section_content.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/property.h"
#include "support/samples.h"

#include <fmt/format.h>

#include <fstream>

namespace npuscope::test {
namespace {

/// What a reader of the file can see, with workbooks and saved runs unpacked.
std::string readableContentOf(const Path& file)
{
    std::string content;
    if (file.extension() == ".xlsx") {
        Progress progress;
        return contentOf(mountArchive(file, progress)->folder / "xl/sharedStrings.xml");
    }
    if (file.extension() != ".npuscope")
        return contentOf(file);
    std::ifstream stream(file, std::ios::binary);
    for (const Section& section : listSections(file)) {
        content += readSection(stream, section);
        ArgsBlocks args;
        if (section.tag == "ARGS")
            readSectionInto(stream, section, &args);
        ArgsFile unused;
        for (const ArgsBlock& block : args.blocks)
            content += ArgsPacker::unpack(block, unused);
    }
    return content;
}

/// Writes a file of each kind, and returns the names of those that hold `text`.
Lines sharedFilesHolding(const std::string& job, const std::string& text)
{
    const Scratch out;
    for (const Lines& call : std::vector<Lines>{{"report", "r.html"},
                                                {"hotspots", "h.xlsx"},
                                                {"calls", "c.csv"},
                                                {"calls", "c.md"},
                                                {"diagnose", "d.md"},
                                                {"summary", "s.json"},
                                                {"summary", "s.txt"},
                                                {"convert", "run.npuscope"},
                                                {"convert", "run.json"},
                                                {"convert", "run.sqlite"},
                                                {"reduce", "digests"}})
        REQUIRE(runCommand({call[0], job, "-o", out / call[1]}).status == 0);
    // Masking must leave them readable, with all their ops.
    const nlohmann::json count = jsonOf({"query", job, "select count(*) from ops"});
    for (const char* name : {"run.npuscope", "run.json"})
        REQUIRE(jsonOf({"query", out / name, "select count(*) from ops"}) == count);
    REQUIRE(nlohmann::json::accept(contentOf(out / "s.json")));
    REQUIRE(nlohmann::json::accept(contentOf(out / "run.json")));

    Lines holding;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(out.path())) {
        if (entry.is_regular_file() && contains(readableContentOf(entry.path()), text))
            holding.push_back(entry.path().filename().string());
    }
    return holding;
}

/// A rank and its log, with `text` in each place that holds free text.
Files jobWithText(const std::string& text)
{
    const std::string inJson(unquoted(nlohmann::json(text).dump()));
    const std::string inCsv = replaced(text, "\"", "\"\"");
    Files files = torchNpuFiles(0);
    std::string& table = files["rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv"];
    table = replaced(table, "Cast3,Cast,", fmt::format(R"("op {0}","type {0}",)", inCsv));
    table = replaced(replaced(table, "\n", fmt::format(",\"{}\"\n", inCsv)),
                     fmt::format("aic_mte2_ratio,\"{}\"", inCsv), "aic_mte2_ratio,Remark");
    std::string& trace = files["rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/trace_view.json"];
    trace = replaced(trace, "Cast3", "op " + inJson);
    for (const std::string place : {"aten::item", "Thread 1", "AI Core Freq", "/work/model.py(12): forward"})
        trace = replaced(trace, place, fmt::format("{} {} ", place, inJson));
    trace =
        replaced(trace, R"("Input Dims")", fmt::format(R"("note":"{0}","list":["{0}"],"Input Dims")", inJson));
    files["train.log"] = fmt::format("step 1 loss: 2 time: 0.25 {0}\nstep 2 loss: 2 time: 0.25 {0}\n"
                                     "WARNING retrying {0}\nTraceback (most recent call last):\n"
                                     "  File \"t.py\", line 1, in f\nOSError: 403 for {0}\n",
                                     text);
    return files;
}

} // namespace

TEST_CASE("passwords, tokens, signatures, home folders and host names are masked", "[app]")
{
    for (const auto& [text, safe] : std::vector<std::pair<std::string, std::string>>{
             {"https://bob:pa@ss@git.example/x", "https://***@git.example/x"},
             {"s3://AK:ab/cd@bucket", "s3://***@bucket"},
             {"/c?Expires=5&Signature=a%2Bb&part=2", "/c?Expires=5&Signature=***&part=2"},
             {"/c?sv=1&sig=abc'", "/c?sv=1&sig=***'"},
             {"{'Authorization': 'Basic Ym9i', 'a': 1}", "{'Authorization': '***', 'a': 1}"},
             {"sent Bearer abc.def-123 to", "sent Bearer *** to"},
             {"f(password=1234, lr=0.1)", "f(password=***, lr=0.1)"},
             {"DB_PASSWORD=a,b;c&d next", "DB_PASSWORD=*** next"},
             {R"({"api_key": "a \" b", "n": 1})", R"({"api_key": "***", "n": 1})"},
             {R"({\"secret\":\"abc\"})", R"({\"secret\":\"***\"})"},
             {"HF_TOKEN=abcdef1 token: 1234567890123456", "HF_TOKEN=*** token: ***"},
             {"run --db-password abc --lr 1", "run --db-password *** --lr 1"},
             {"['--token', 'abcdef12']", "['--token', '***']"},
             {"  wandb_api_key ........ 12ab", "  wandb_api_key ........ ***"},
             {"SK=" + std::string(40, 'x'), "SK=***"},
             {"using hf_" + std::string(34, 'x') + ".", "using ***."},
             {"File \"/home/bob/t.py\"", "File \"~/t.py\""},
             {"/Users/bob/a:/root/b:/data/home/eve", "~/a:~/b:~"},
             {R"(C:\Users\Bob Lee\t.py)", R"(~\t.py)"},
             {"/p/node-7.lab_41_20260801100000123_ascend_pt/a", "/p/host_41_20260801100000123_ascend_pt/a"},
             {"node7_41.1700000000002.pt.trace.json", "host_41.1700000000002.pt.trace.json"},
             {"events.out.tfevents.17.node7.lab.41.0", "events.out.tfevents.17.host.41.0"}}) {
        CHECK(masked(text) == safe);
        CHECK(masked(safe) == safe);
    }
    CHECK(maskedJson(R"({"password":"a b","note":"password=","p":"\/home\/bob\/x","tokens":"5"})") ==
          R"({"password":"***","note":"password=","p":"~/x","tokens":"5"})");
    CHECK(maskedJson(R"({"argv":["--token","--password","abc"],"token":4096,"password":1234})") ==
          R"({"argv":["--token","--password","***"],"token":4096,"password":"***"})");
    const std::string stack = R"([")" + std::string(600, 'x') + R"( \"/home/bob/a\\"])";
    for (int turn = 0; turn < 2; ++turn)
        CHECK(maskedJson(stack) == replaced(stack, "/home/bob", "~"));
}

TEST_CASE("masking leaves op names and figures alone", "[app]")
{
    for (const std::string text : {"tokens: 4096",
                                   "max_tokens=512",
                                   "token: 4096",
                                   "ms/token=12.5ms, loss=2",
                                   "time per token: 0.0213",
                                   "eos_token='</s>'",
                                   "hub_token=None",
                                   "--max-tokens 512 --token-budget 100000",
                                   "MoeTokenPermute",
                                   "vit/cls_token:ReadVariableOp",
                                   "model/token:AssignVariableOp",
                                   "resnet/root/home/conv1/Conv2D",
                                   "TILING_KEY=10000000000220132943",
                                   "signature: (Tensor a)",
                                   "forward_pass: 12",
                                   "PWD=/work",
                                   "http://node:8080/a@b",
                                   "https://example.org/home/page",
                                   "/rootfs/a",
                                   "mask=0123456789abcdefgh",
                                   "rank0_41_20260801100000123_ascend_pt",
                                   "task-0123456789-0123456789-0123"})
        CHECK(masked(text) == text);
}

TEST_CASE("a secret planted in any text of a capture or log reaches no shared file", "[app][bulk]")
{
    const Lines forms{"https://bob:@@@git.example/x", "https://obs.example/c?a=1&Signature=@@&b=2",
                      "Authorization: Bearer @@",     "password=@@",
                      R"({"api_key": "@@"})",         "--hf-token @@",
                      "ghp_@@0123456789abcdefghij",   "/home/@@/t.py",
                      R"(C:\Users\@@\t.py)"};
    std::size_t turn = 0;
    CHECK(holdsInFewCases(static_cast<int>(forms.size()), [&] {
        const std::string secret =
            fmt::format("Zq{}xW", anyBetween<std::int64_t>(1'000'000'000, 9'999'999'999));
        // Long texts are cut, at the end or in the middle.
        const auto padding = [] { return std::string(*rc::gen::element(1, 30, 140, 960), 'x'); };
        const std::string planted = replaced(forms[turn++ % forms.size()], "@@", secret);
        const Scratch job(jobWithText(fmt::format("{} {} {}", padding(), planted, padding())));
        RC_ASSERT(sharedFilesHolding(job.path(), secret.substr(4, 6)) == Lines{});
    }));
    // The same search finds a text that is no secret.
    const Scratch job(jobWithText("harmless"));
    CHECK(sharedFilesHolding(job.path(), "harmless").size() >= 10);
}

TEST_CASE("shared files do not name the host of a capture", "[app]")
{
    Files files;
    for (const auto& [name, content] : torchNpuFiles(0))
        files[replaced(name, "rank0_", "labnode7_41_20260801100000123_")] = content;
    const Scratch job(files);
    CHECK(sharedFilesHolding(job / "labnode7_41_20260801100000123_ascend_pt", "labnode7").empty());
}

TEST_CASE("names that masking makes alike stay apart in a saved run, and a step pattern stays whole", "[app]")
{
    const Scratch folder({{"ops.csv", "Name,Start Time(us),Duration(us)\n/home/a/op,1,2\n/home/b/op,5,3\n"},
                          {"a.log", "token=250\ntoken=250\n"}});
    const Scratch out;
    REQUIRE(runCommand({"convert", folder / "ops.csv", "-o", out / "a.npuscope"}).status == 0);
    CHECK(runCommand({"query", out / "a.npuscope", "select name from ops order by 1", "--format", "csv"}).out ==
          "name\r\n~/op\r\n~/op #2\r\n");
    REQUIRE(runCommand(
                {"convert", folder / "a.log", "--step-pattern", R"(token=(\d\d+))", "-o", out / "b.npuscope"})
                .status == 0);
    CHECK(jsonOf({"summary", out / "b.npuscope"})["log"]["step_samples"] == 2);
}

TEST_CASE("a workbook keeps a cell that its escapes make too long", "[app]")
{
    std::string text = "start";
    for (int count = 0; count < 4000; ++count)
        text += "_x0041_";
    const Table table{{{.key = "name", .title = asText("Name")}}, {{text}}};
    const Scratch out;
    CHECK(contains(readableContentOf(
                       out.write("a.xlsx", sheetsAsWorkbook(std::array{WorkbookSheet{"a", table}}, inEnglish))),
                   "start_x005F_"));
}

} // namespace npuscope::test
