#include "widgets/driver.h"

namespace npuscope::test {
namespace {

/// The command prints each of `answers`, and so does the first screen for `paths`, at most one click deep.
void checkAnswers(const std::vector<std::string>& command, const std::vector<Path>& paths, const Lines& answers,
                  const std::function<void(Driver&)>& tell = {})
{
    const std::string printed = runCommand(command).out;
    Driver app(paths);
    if (tell)
        tell(app);
    const std::string shown = app.textWithDetails();
    for (const std::string& answer : answers) {
        CHECK(printed == Holding{answer});
        CHECK(shown == Holding{answer});
    }
}

void checkDiagnosis(const std::string& path, const Lines& answers)
{
    checkAnswers({"diagnose", path}, {path}, answers);
}

void checkComparison(const std::string& base, const std::string& other, const Lines& answers)
{
    checkAnswers({"compare", base, other}, {base, other}, answers);
}

} // namespace

TEST_CASE("the demo's slow run is explained in the window and the terminal alike")
{
    checkDiagnosis(demoRun("slow"),
                   {"ConcatV2: 251 ms per step", "96 peaks", "mostly ConcatV2, StridedSlice and TopK"});
    checkComparison(demoRun("slow"), demoRun("slow-mixed"),
                    {"Mixed precision cannot help while AI CPU time dominates"});
}

TEST_CASE("an impossible memory figure is flagged in the window and the terminal alike")
{
    const Scratch folder;
    checkDiagnosis(
        folder.write("smi.csv",
                     "utilization.gpu [%], memory.used [MiB], memory.total [MiB]\n5 %, 28061 MiB, 15307 MiB\n"),
        {"impossible", "28,061 MiB", "15,307 MiB"});
}

TEST_CASE("the reported cases of the corpus get their answers", "[corpus]")
{
    if (!hasCorpus())
        return;
    checkComparison(corpusCase("log-deepmatchvo-gpu"), corpusCase("log-deepmatchvo-npu"), {"6.6× slower"});
    const std::string off = corpusCase("side-deepmatchvo-off");
    checkAnswers({"diagnose", demoRun("slow"), "--with", off}, {demoRun("slow")},
                 {"Fusion is switched off",
                  "Switch on ZConcatExt2FusionPass, ConstToAttrStridedSliceFusion and TopKFusionPass",
                  "is from another run"},
                 [&](Driver& app) { app.drop(off); });
    checkDiagnosis(corpusCase("log-deepmatchvo-fixed"), {"74.1 ms", "487 s and 357 s"});
    checkDiagnosis(corpusCase("smi-npu-watch-bursty"), {"3 peaks", "5 samples apart"});
    checkDiagnosis(corpusCase("log-geop"), {"not overflow", "one set for each graph run"});
    checkDiagnosis(corpusCase("log-faceboxes-error"), {"tiling failed!", "Op: target_creation/mul",
                                                       "the error still happened", "not confirmed here"});

    const std::string epochs = corpusCase("log-bgcf-epochs");
    CHECK(runCommand({"steps", epochs, "--batch-size", "5000", "--target-ms", "135.779"}).status == 1);
    checkAnswers({"diagnose", epochs, "--batch-size", "5000", "--target-ms", "135.779"}, {epochs},
                 {"160.092 ms per step is 18 % over the target of 135.779 ms", "31232.1 samples/s",
                  "2 to 4 met the target", "rose by 55", "Suspect: max_rowsize warnings (8"},
                 [](Driver& app) {
                     app.goTo("Steps");
                     app.fillIn("Batch size", "5000");
                     app.fillIn("Target in ms", "135.779");
                     app.goTo("Overview");
                 });
}

TEST_CASE("a kernel test lists its cores, the slowest first")
{
    const Scratch folder(
        {{"OpBasicInfo.csv", "Op Name,Op Type,Task Duration(us)\nadd,vector,30\n"},
         {"PipeUtilization.csv", "block_id,sub_block_id,aiv_time(us)\n0,vector0,10\n1,vector0,30\n"}});
    Driver app({folder.path()});
    app.goTo("Operators");
    CHECK(columnOf(app.find<TableView>("Calls"), "block") == Lines{"1", "0"});
    app.clickTab("Calls");
    CHECK(columnOf(app.find<TableView>("Calls"), "name") == Lines{"add"});
}

} // namespace npuscope::test
