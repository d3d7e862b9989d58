#include "base/loose_json.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "compare/op_keys.h"
#include "layers/call_paths.h"
#include "memory/memory_source.h"
#include "ops/activity.h"
#include "present/kernel_names.h"
#include "present/quantities.h"
#include "present/table.h"
#include "present/wording.h"
#include "support/catch.h"
#include "support/files.h"

namespace npuscope::test {

TEST_CASE("durations show three digits in the unit that suits", "[model]")
{
    CHECK(formatDuration(0) == "0 ns");
    CHECK(formatDuration(999) == "999 ns");
    CHECK(formatDuration(2'660) == "2.66 µs");
    CHECK(formatDuration(999'600) == "1.00 ms");
    CHECK(formatDuration(87'149'000) == "87.1 ms");
    CHECK(formatDuration(4'870'000'000'000) == "4,870 s");
    CHECK(formatChange(-8'100'000) == "−8.10 ms");
    CHECK(formatExactDuration(205'683'580) == "205.683580 ms");
    CHECK(formatTick(1'250'000'000, 50'000'000, 2'000'000'000) == "1.25 s");
}

TEST_CASE("a share that is not nothing or all never reads as such", "[model]")
{
    CHECK(formatShare(0) == "0.0 %");
    CHECK(formatShare(0.0001) == "< 0.1 %");
    CHECK(formatShare(0.998, 0) == "> 99 %");
    CHECK(formatShare(1, 0) == "100 %");
}

TEST_CASE("names cannot command a terminal", "[model]")
{
    CHECK(printable("a\x1b[31m\n") == "a␛[31m␊");
    CHECK(printable("\xc2\x9b\xff卷积") == "��卷积");
    CHECK(displayWidth("卷积ab") == 6);
    CHECK(elided("abcdefghijkl", 7) == "abcd…kl");
}

TEST_CASE("numbers inside names sort by value", "[model]")
{
    CHECK(naturalLess("Stream 2", "Stream 10"));
    CHECK_FALSE(naturalLess("Stream 10", "Stream 2"));
    CHECK_FALSE(naturalLess("a", "a"));
}

TEST_CASE("unknown escapes in JSON stand for themselves", "[model]")
{
    CHECK(unescapeJson(R"(lib\utils\cuda\x.py)") == R"(lib\utils\cuda\x.py)");
    CHECK(unescapeJson(R"(\u5377\"\ud83d\ude00\ud83d)") == "卷\"😀�");
}

TEST_CASE("packed arguments come back, with values that strict JSON forbids", "[model]")
{
    PackedArgs args;
    ArgsPacker packer;
    packer.add(R"({"skipped":1})");
    args.append(packer.pack());
    packer.add(R"({"a":1})");
    const ArgsId id =
        args.nextId(packer.add(R"({"rate": NaN, "grid": [4, 1], "text": "a\"b", "share": 7,75})"));
    args.append(packer.pack());
    CHECK(args.unpack(id) ==
          std::vector<Argument>{{"rate", "NaN"}, {"grid", "[4, 1]"}, {"text", "a\"b"}, {"share", "7,75"}});
    CHECK(args.unpack(ArgsId::None).empty());
}

TEST_CASE("only text that looks like a formula is guarded for spreadsheets", "[model]")
{
    CHECK(spreadsheetText(std::string("=1+1"), inEnglish) == "'=1+1");
    CHECK(spreadsheetText(std::string(" @SUM(A1)"), inEnglish) == "' @SUM(A1)");
    CHECK(spreadsheetText(std::string("Mul-op29"), inEnglish) == "Mul-op29");
    CHECK(spreadsheetText(std::int64_t{-5}, inEnglish) == "-5");
}

TEST_CASE("every problem, unit, part and grouping has wording", "[model]")
{
    for (int kind = 0; kind <= static_cast<int>(ProblemKind::DamagedSource); ++kind)
        CHECK(hasWording("problem." + std::string(keyOf(static_cast<ProblemKind>(kind)))));
    for (const Unit unit : allUnits)
        CHECK(hasWording(nameOfUnit(unit).id));
    for (const Part part : allParts)
        CHECK(hasWording("part." + std::string(keyOf(part))));
    for (const Matching matching : allMatchings)
        CHECK(hasWording(nameOfGrouping(keyOf(matching)).id));
    for (const PathKind kind : allPathKinds)
        CHECK(hasWording(nameOfGrouping(keyOf(kind)).id));
    for (const OwnerKind kind : allOwnerKinds)
        CHECK(hasWording(nameOfGrouping(keyOf(kind)).id));
}

TEST_CASE("every message id that the source spells out is in the catalogue", "[model]")
{
    const Pattern use(
        R"re(\b(?:Message|Message \w+|countedMessage|translate|InputError|emplace_back)\(\s*(?:[^"();]*\? )?"([a-z]+\.[\w.-]*\w)"(?:\s*: "([\w.-]*\w)")?[,)])re");
    std::size_t uses = 0;
    Lines missing;
    for (const char* top : {"/model", "/importers", "/widgets", "/app"}) {
        for (const auto& entry :
             std::filesystem::recursive_directory_iterator(NPUSCOPE_SOURCE + std::string(top))) {
            const std::string source = entry.is_regular_file() ? contentOf(entry.path()) : "";
            Pattern::Groups found;
            for (std::string_view rest = source; use.find(rest, found); ++uses) {
                for (const std::string_view id : {found[1], found[2]}) {
                    if (!id.empty() && !hasWording(id))
                        missing.emplace_back(id);
                }
                rest.remove_prefix(found[0].data() + found[0].size() - rest.data());
            }
        }
    }
    CHECK(uses > 300);
    CAPTURE(missing);
    CHECK(missing.empty());
}

TEST_CASE("one message reads in either language, and one of a later version shows its values", "[model]")
{
    const Message cost("finding.cost-a-step",
                       listOf({countedMessage("finding.calls", 1), asDuration(1500), asShare(0.25, 0)}));
    CHECK(inEnglish(cost) == "1 call, 1.50 µs and 25 % per step");
    const Translator inChinese{Language::Chinese};
    const std::string chinese = inChinese(cost) + inChinese(titleOfLane("Process 144"));
    CHECK(chinese == Holding{"1.50 µs"});
    CHECK(chinese == Holding{"每步"});
    CHECK(chinese == Holding{"进程 144"});
    CHECK(inEnglish("note.not-yet-written", asCount(1200), "a.log") ==
          Holding{"note.not-yet-written (1,200 and a.log)"});
    CHECK(inEnglish("finding.cost-a-step") == Holding{"no text for finding.cost-a-step"});
}

TEST_CASE("Chinese has a space beside a Latin word, and none between its own", "[model]")
{
    const Translator inChinese{Language::Chinese};
    CHECK(inChinese("efficiency.bound-by", Message("bound.load")) == "受限于数据搬入");
    CHECK(inChinese("efficiency.bound-by", Message("bound.scalar")) == "受限于 Scalar 单元");
    CHECK(inChinese("finding.needs", "A", "FLOP") == "A：需要 FLOP");
    CHECK(inChinese(listOf({Message("text.with-aside", "Exp", "1 ms"), asText("Sub")})) == "Exp（1 ms）和 Sub");

    const Message sentence("finding.sentence", "rank 1");
    CHECK(inChinese(joined(" ", {sentence, sentence})) == "rank 1。rank 1。");
    CHECK(inChinese(joined(", ", {asText("GPU"), Message("device.id", 0)})) == "GPU，设备 0");
    CHECK(inChinese("inferred.phased", sentence, sentence) == "rank 1。 · rank 1。");
    CHECK(inEnglish(joined(" ", {sentence, sentence})) == "rank 1. rank 1.");

    // A command must stay as it can be pasted, and a name need not be text at all.
    CHECK(inChinese("note.tasks-not-read", "数据") == Holding{"--output=数据"});
    CHECK(inChinese("track.thread", "\x80{0}") == "线程 \x80{0}");
}

TEST_CASE("a title that was reworded keeps its released words in CSV", "[model]")
{
    const Translator inChinese{Language::Chinese};
    CHECK(inEnglish("column.self_ns") == "Self time");
    CHECK(inEnglish.forCsvTitles()("column.self_ns") == "Own time");
    CHECK(inChinese("column.run") == "数据");
    CHECK(inChinese.forCsvTitles()("column.run") == "运行");
}

TEST_CASE("a single cube core is not plural", "[model]")
{
    CHECK(inEnglish(countedMessage("efficiency.cores", 1, 1224)) == "1 cube core at 1224 MHz");
}

TEST_CASE("one table reads in either language, and its names stay plain strings", "[model]")
{
    const Translator inChinese{Language::Chinese};
    const Cell phrase = cellOf(titleOfLane("Process 144"));
    CHECK(displayText(phrase, Quantity::Text, inEnglish) == "Process 144");
    CHECK(exportText(phrase, inChinese) == "进程 144");
    CHECK(translated({{{}}, {{phrase}}}, inChinese).rows[0][0] == Cell("进程 144"));
    CHECK(cellOf(asText("MatMul")) == Cell("MatMul"));
    CHECK(cellOf(joined(", ", {})) == Cell(""));
    CHECK(spreadsheetText(cellOf(Message("text.with-aside", "=1+1", "a")), inEnglish) == "'=1+1 (a)");
    CHECK(sizeof(Phrase) <= sizeof(std::string));
}

TEST_CASE("signatures are shortened to what tells them apart", "[model]")
{
    const auto multiply = [](const std::string& arguments) {
        return "void at::native::elementwise_kernel<" + arguments +
               ", at::native::BinaryFunctor<c10::BFloat16, at::native::MulFunctor<float> > >(int, "
               "at::TensorIteratorBase&)";
    };
    CHECK(shortKernelName(multiply("128, 4")) == "MulFunctor, BFloat16 · elementwise_kernel");
    CHECK(shortKernelName("void at::native::(anonymous namespace)::gather<float, 4>(float*)") ==
          "gather<float>");
    for (const std::string name :
         {"aten::mm", "MatMulV2", "Memcpy HtoD (Pageable -> Device)", "train.py(3): step", "void "})
        CHECK(shortKernelName(name) == name);
    const Table table = withShortNames({{{}}, {{multiply("128, 4")}, {multiply("128, 2") + " [8,8]"}}});
    CHECK(std::get<std::string>(table.rows[0][0]) == "MulFunctor, BFloat16 · elementwise_kernel [4]");
    CHECK(std::get<std::string>(table.rows[1][0]) == "MulFunctor, BFloat16 · elementwise_kernel [2] [8,8]");
}

TEST_CASE("mangled and generated kernel names are shortened too", "[model]")
{
    CHECK(shortKernelName("_ZN4demo11norm_kernelIDF16bLi256EEEvPT_") == "norm_kernel<bfloat16>");
    CHECK(shortKernelName("_Z5scalePfi") == "scale");
    CHECK(shortKernelName("_ZN4demo7act_mulI?unknown?EEvPT_") == "act_mul");
    CHECK(shortKernelName("_Zebra") == "_Zebra");
    const auto generated = [](const std::string& tile, const std::string& last) {
        return "Cijk_Alik_Bljk_BBS_BH_UserArgs_" + tile +
               "_MI16x16x1_SN_LDSB1_AFC1_AFEM1_ASEM1_CLR1_CADS0_DTVA0_" + last;
    };
    const Table table = withShortNames({{{}},
                                        {{generated("MT64x32x256", "WG16")},
                                         {generated("MT32x32x64", "WG16")},
                                         {generated("MT32x32x64", "WG64")},
                                         {"_ZN4demo4normIfLi256EEEvPT_"},
                                         {"_ZN4demo4normIfLi64EEEvPT_"}}});
    Lines names;
    for (const std::vector<Cell>& row : table.rows)
        names.push_back(std::get<std::string>(row[0]));
    CHECK(names == Lines{"Cijk_Alik_Bljk_BBS…MT64x32x256", "Cijk_Alik_Bljk_BBS…MT32x32x64 [WG16]",
                         "Cijk_Alik_Bljk_BBS…MT32x32x64 [WG64]", "norm<float> [256]", "norm<float> [64]"});
}

TEST_CASE("the window's wording names no flag", "[model]")
{
    CHECK(inEnglish("log.unit-assumed") == Holding{"--time-unit"});
    const Translator inWindow{.isForWindow = true};
    CHECK(inWindow("log.unit-assumed") == Holding{"on the Steps page"});
}

} // namespace npuscope::test
