#include "discovery/find_runs.h"
#include "logs/attach.h"
#include "logs/crash.h"
#include "logs/log_figures.h"
#include "present/catalogue.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/samples.h"

#include <cmath>

namespace npuscope::test {
namespace {

TrainingLog logOf(const std::string& text)
{
    return *openFiles({{"train.log", text}}).attachments.logs.at(0);
}

std::vector<Nanos> loggedTimes(const std::string& text, const RunOptions& options = {})
{
    const LogFigures figures = analyseLog(logOf(text), options);
    std::vector<Nanos> times(figures.steps.size());
    std::ranges::transform(figures.steps, times.begin(), &Step::duration);
    return times;
}

constexpr Nanos oneMilli = 1'000'000;

} // namespace

TEST_CASE("each dialect gives the time of one step", "[importers]")
{
    for (const auto& [dialect, line] : std::vector<std::pair<std::string, std::string>>{
             {"mindformers", "step:[ 1/ 9], per_step_time: 250ms"},
             {"mindspore", "epoch time: 900 ms, per step time: 250.0 ms"},
             {"megatron", "iteration 1/ 9 | elapsed time per iteration (ms): 250.0 |"},
             {"paddle", "iter: 1/9, batch_cost: 0.25, reader_cost: 0.01"},
             {"mmengine", "Iter [1/9] time: 0.25, data_time: 0.01"},
             {"imagenet", "Epoch: [0][1/9] Time  0.250 ( 0.900) Data  0.010 ( 0.020)"},
             {"estimator", "global_step/sec: 4"},
             {"keras", "7/8 [=>.] - ETA: 1s\b\b\r8/8 [===] - 2s - loss: 1"},
             {"mindyolo", "Epoch 1/9, Step 60/60, step time: 250.00 ms"},
             {"verl-early",
              "step:1 - timing/gen:0.2 - timing_per_token/gen:7 - timing/adv:0.05 - timing/testing:9"},
             {"trainer", "{'train_runtime': '25', 'train_steps_per_second': '4', 'train_loss': '1.8'}"},
             {"tqdm", "Train: 3/9 [00:01<00:02, 9.00it/s]\rTrain: 3/9 [00:01<00:02, 4.00it/s]"},
             {"throughput", "examples/s: 32"}}) {
        CAPTURE(line);
        const LogFigures figures = analyseLog(logOf(line + '\n'), {.batchSize = 8});
        CHECK(figures.dialect == dialect);
        CHECK(figures.steps.size() == 1);
        CHECK(figures.times.typical == 250 * oneMilli);
    }
}

TEST_CASE("numbers of different names are different series, and another can be chosen", "[importers]")
{
    const std::string text = "step 1 time: 1.5\n[EVAL] step 1 time: 5\nstep 2 time: 0\nstep 3 time: 1.0\n"
                             "step 100 duration=9.5\nstep 200 duration=9.0\n";
    CHECK(loggedTimes(text) == std::vector{1500 * oneMilli, 1000 * oneMilli});
    CHECK(loggedTimes(text, {.dialect = "duration"}) == std::vector{9500 * oneMilli, 9000 * oneMilli});
}

TEST_CASE("steps per line are inferred from a constant iter, never from a jump", "[importers]")
{
    const std::string epochs = "Epoch 1 iter 4 loss 3 cost:2\nEpoch 2 iter 4 loss 3 cost:1\n";
    CHECK(loggedTimes(epochs) == std::vector{500 * oneMilli, 250 * oneMilli});
    CHECK(loggedTimes(epochs, {.stepsPerLine = 1, .timeUnit = oneMilli}) ==
          std::vector{2 * oneMilli, oneMilli});
    const std::string jumping = "iter 100 time: 2.0s\niter 200 time: 2.0s\n";
    CHECK(loggedTimes(jumping).empty());
    CHECK(loggedTimes(jumping, {.stepsPerLine = 100}) == std::vector{20 * oneMilli, 20 * oneMilli});
}

TEST_CASE("timestamps settle the unit, which a large number does not have without them", "[importers]")
{
    CHECK(loggedTimes(
              "2024-02-29 23:59:59.500 step 1 time: 500.0\n2024-03-01 00:00:00.000 step 2 time: 500.0\n") ==
          std::vector{500 * oneMilli, 500 * oneMilli});
    CHECK(loggedTimes("step 1 time: 500.0\nstep 2 time: 500.0\n").empty());
}

TEST_CASE("records that ran together on one line each give a sample", "[importers]")
{
    CHECK(loggedTimes("per step time: 10 msper step time: 12 ms\n") ==
          std::vector{10 * oneMilli, 12 * oneMilli});
}

TEST_CASE("the median leaves out the warm-up but not later spikes", "[importers]")
{
    std::string text;
    for (const int millis : {900, 10, 11, 12, 800})
        text += "step time=" + std::to_string(millis) + "ms\n";
    const LogFigures figures = analyseLog(logOf(text), {});
    CHECK(figures.times.warmup.size() == 1);
    CHECK(figures.times.typical == 11'500'000);
}

TEST_CASE("losses are those of the sample lines, and TensorFlow's echo counts once", "[importers]")
{
    const LogFigures figures =
        analyseLog(logOf("loss = 7\nINFO:tensorflow:per step time: 1 ms val loss 3 loss = 2\n"
                         "I0101 00:00:00.000000 1 a.py:1] per step time: 1 ms val loss 3 loss = 2\nper step "
                         "time: 1 ms loss: NaN\n"),
                   {});
    REQUIRE(figures.losses.size() == 2);
    CHECK(figures.losses[0].value == 2);
    CHECK(std::isnan(figures.losses[1].value));
    CHECK(figures.samples.back().line == 4);
}

TEST_CASE("repeats fold, and the first cause is the line after an inner error", "[importers]")
{
    const TrainingLog log =
        logOf("Gradient overflow at 1\nGradient overflow at 22\n[ERROR] early\nEZ9999: Inner Error\n\n"
              "bad shape\nNode[a/b](Mul) tiling failed\n");
    CHECK(log.messages.front().count == 2);
    CHECK(log.overflowLines == std::vector<std::uint64_t>{1, 2});
    REQUIRE(log.failure);
    const Crash crash = explainCrash(*log.failure);
    CHECK(Lines{crash.code, crash.cause.text} == Lines{"EZ9999", "bad shape"});
    CHECK(textsOf(crash.details) == Lines{"Op: a/b"});
}

TEST_CASE("a log of many blocks, read on several threads, keeps its order", "[importers]")
{
    std::string text;
    std::vector<Nanos> times;
    std::vector<std::uint64_t> overflows;
    for (std::uint64_t step = 1; step <= 10'000; ++step) {
        times.push_back(static_cast<Nanos>(100 + step % 13) * oneMilli);
        overflows.push_back(2 * step);
        text += "per step time: " + std::to_string(100 + step % 13) + " ms\nGradient overflow, at step " +
                std::to_string(step * step) + " of this run\n";
    }
    CHECK((loggedTimes(text) == times));
    const TrainingLog log = logOf(text);
    CHECK((log.overflowLines == overflows));
    CHECK(log.messages.size() == 1);
}

TEST_CASE("a traceback's cause is its last line, whatever the prefix", "[importers]")
{
    const TrainingLog log =
        logOf("[rank0]: Traceback (most recent call last):\n[rank0]:   File \"a.py\", line 1\n"
              "[rank0]:     run\n[rank0]: KeyError: 'x'\n");
    REQUIRE(log.failure);
    CHECK(explainCrash(*log.failure).cause.line == 4);
}

TEST_CASE("TF-Adapter's lines are graph runs, not steps or faults", "[importers]")
{
    const std::string from = ": I tf_adapter/kernels/geop_npu.cc:1] ";
    const TrainingLog log =
        logOf("2024-01-01 00:00:00.000000" + from + "[GEOP] Begin GeOp::ComputeAsync, kernel_name:K\n" +
              "2024-01-01 00:00:00.003000" + from + "BuildOutputTensorInfo, num_outputs:1\n");
    CHECK(log.graphRuns.runs == 1);
    CHECK(log.graphRuns.medianLatency == 3 * oneMilli);
    CHECK(log.framework == Framework::TensorFlow);
    CHECK(!log.failure);
    CHECK(analyseLog(log, {}).steps.empty());
}

TEST_CASE("a message is shown in its place, after an overlong line and when compressed", "[importers]")
{
    const std::string text = std::string(3 << 20, 'x') + "\n1%\r99%\r\n[ERROR] here\nafter\nfar\n";
    const Scratch folder({{"plain", text}, {"packed.gz", gzipped(text)}});
    for (const std::string name : {"plain", "packed.gz"}) {
        const LogMessage message = openRun(folder / name).attachments.logs.at(0)->messages.at(0);
        CHECK(
            linesAround(folder / name, message.firstOffset, message.firstLine, 1) ==
            std::vector<std::pair<std::uint64_t, std::string>>{{2, "99%"}, {3, "[ERROR] here"}, {4, "after"}});
    }
}

TEST_CASE("logs are runs only where there is no profile", "[importers]")
{
    const Files logs{{"a.log", "step 1 time: 1\n"}, {"b.log", "{'loss': 1}\n"}, {"README.md", "loss = 1\n"}};
    const Scratch folder(logs);
    Progress progress;
    const std::vector<RunSource> runs = findRuns(folder.path(), progress);
    REQUIRE(runs.size() == 2);
    CHECK(holdsOnlyAttachments(runs[0]));
    CHECK(openRun(folder / "b.log").format() == "log");

    Files files = torchNpuFiles(0);
    files.insert(logs.begin(), logs.end());
    CHECK(openFiles(files).attachments.logs.size() == 2);
}

TEST_CASE("attaching a path again replaces it, and another file is refused", "[importers]")
{
    const Scratch folder({{"a.log", "step 1 time: 1\n"}, {"notes.txt", "hello\n"}});
    WholeRun run = openRun(folder / "a.log");
    Progress progress;
    run.attachments = attachFiles(run.attachments, folder.write("a.log", "step 1 time: 1s\nstep 2 time: 1s\n"),
                                  {}, {}, progress);
    CHECK_THROWS_AS(attachFiles(run.attachments, folder / "notes.txt", {}, {}, progress), InputError);
    REQUIRE(run.attachments.logs.size() == 1);
    CHECK(analyseLog(*run.attachments.logs.front(), {}).sampleCount == 2);
}

TEST_CASE("a falling cost, a loading bar and a quoted error are no step time and no failure", "[importers]")
{
    std::string costs;
    std::string elapsed;
    for (int step = 1; step <= 10; ++step) {
        costs += "step " + std::to_string(step) + " cost: " + std::to_string(2.0 / step) + "\n";
        elapsed += "step " + std::to_string(step * 50) + " time: " + std::to_string(100 + step * 20) + "\n";
    }
    const WholeRun run = openFiles(
        {{"a.log", costs + "Loading shards: 1/9 [00:06<00:48, 6.10s/it]\n# [ERROR] seen yesterday\n"}});
    CHECK_FALSE(run.logFigures->times.typical);
    CHECK_FALSE(run.log->failure);
    CHECK(openFiles({{"a.log", elapsed}}).logFigures->times.typical == 400'000'000);
    CHECK(explainCrash(logOf("Parameter_Error(EZ1001): no such type\n").failure.value()).code == "EZ1001");
}

} // namespace npuscope::test
