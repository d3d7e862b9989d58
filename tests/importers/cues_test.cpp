#include "io/folder.h"
#include "io/text_source.h"
#include "logs/log_names.h"
#include "logs/message_collector.h"
#include "logs/step_dialects.h"
#include "support/catch.h"
#include "support/files.h"

#include <fmt/format.h>

namespace npuscope::test {

namespace {

/// All that the rules read from a log, as text that can be compared.
Lines readingsOf(const Path& file, Cues (*cuesOf)(std::string_view))
{
    Lines readings;
    MessageCollector messages;
    const SourcePtr source = openText(file, nullptr);
    LineReader reader(*source);
    for (TextLine line; reader.next(line);) {
        const Cues cues = cuesOf(line.text);
        if (const std::optional<StepReading> step = readStepTime(line.text, cues))
            readings.push_back(fmt::format("{} step {}", line.number, allDialects()[step->dialect].name));
        if (readLoss(line.text, cues) || readNamedLoss(line.text, cues))
            readings.push_back(fmt::format("{} loss", line.number));
        if (isEvaluation(line.text, cues))
            readings.push_back(fmt::format("{} evaluation", line.number));
        messages.add(line, cues);
    }
    const TrainingLog log = std::move(messages).finish();
    for (const LogMessage& message : log.messages)
        readings.push_back(
            fmt::format("{} of kind {}: {}", message.count, static_cast<int>(message.kind), message.text));
    if (!log.lossScales.empty())
        readings.push_back(fmt::format("{} loss scales", log.lossScales.size()));
    if (log.gradientNorms.count > 0)
        readings.push_back(fmt::format("{} gradient norms", log.gradientNorms.count));
    if (log.finalWait)
        readings.push_back(fmt::format("{} final waits", log.finalWait->count));
    for (const JobLaunch& launch : log.launches)
        readings.push_back(fmt::format("launch of ending {}", static_cast<int>(launch.ending)));
    if (log.failure)
        readings.push_back(fmt::format("cause of rank {}", log.failure->lines.front().rank.value_or(-1)));
    return readings;
}

Cues ownCues(std::string_view line)
{
    return Cues(line);
}

Cues noCues(std::string_view)
{
    return Cues("");
}

std::string threeTimes(const std::string& line)
{
    return fmt::format("{0}\n{0}\n{0}", line);
}

/// A log for each wording that a rule accepts. Each is short, so that no other word gives its rule the cue.
Lines logsBehindCues()
{
    return {
        // The frameworks' step times.
        "timing_s/step:61.5",
        "NPU_compute_time (ms): min = 1.0, median = 1.2",
        "per_step_time: 250ms",
        "per step time: 250 ms",
        "elapsed time per iteration (ms): 250",
        "batch_cost: 0.25",
        "time: 0.25 data_time: 0.01",
        "Epoch: [0][1/9] Time 0.25 (0.31)",
        "global_step/sec: 4",
        // The step times of scripts.
        "timing/gen:6.5",
        "Step 1/9, step time: 250 ms",
        "train_steps_per_second = 4",
        "3/9 [00:01<00:02, 4.00batch/s]",
        "3/9 [00:01<00:02, 4.00step/s]",
        "3/9 [00:01<00:02, 4.00iter/s]",
        "3/9 [00:01<00:02, 4.00s/batch]",
        "3/9 [00:01<00:02, 4.00s/step]",
        "3/9 [00:01<00:02, 4.00it/s]",
        "3/9 [00:06<00:12, 2.00s/it]",
        "examples/s: 128",
        "FPS: 128",
        "128 samples/s",
        "128 images/s",
        // Losses and evaluation.
        "Loss: 1.5",
        "train_loss=1.5",
        "loss scale: 1024",
        "grad_norm: 0.5",
        "gnorm=0.5",
        "[EVAL] 1",
        "[Eval] 1",
        "(val) 1",
        "(test) 1",
        "Test: 1",
        "END epoch 1",
        // Errors.
        "[ERROR] no device",
        "Traceback (most recent call last):\nKeyboardInterrupt",
        "Node[a] tiling failed",
        "NPU out of memory",
        "CUDA out of memory",
        "DoRunAsync Failed",
        "dcmi model initialized failed",
        "Segmentation fault",
        "RuntimeError: error code is 507035",
        "ImportError: libhccl.so: cannot open",
        "OSError: Address already in use",
        "Device memory isn't enough",
        "is more than total mem size",
        "Exception: a",
        "Watchdog caught collective",
        "Check failed: a",
        "Worker proc a died unexpectedly",
        "Floating point exception",
        "[CRITICAL] ME(1",
        // Ends.
        "failed (exitcode: 1) local_rank: 1 (pid: 2)\n rank : 9 (local_rank: 1)",
        "exits with return code = 1",
        "process 1 terminated with signal SIGSEGV",
        "Received 2 death signal",
        "*** JOB 1 CANCELLED AT 1 ***",
        "Detected 1 oom_kill",
        "exited on signal 6",
        "BAD TERMINATION",
        "Killed",
        "Terminated",
        "Aborted",
        "Bus error",
        "Illegal instruction",
        "已杀死",
        "已放弃",
        "已终止",
        "段错误",
        "what(): a",
        "Detected KeyboardInterrupt",
        "python: can't open file",
        "Received sigquit from a child",
        "exited with code 0",
        "`max_epochs=2` reached",
        R"("percentage": 100)",
        "End time of running main",
        "Final validation metrics",
        "Training completed",
        "training finished",
        "training done",
        "run ended",
        "train success",
        "End Train.",
        "end of training",
        "Training time 1:00:00",
        "训练完成",
        threeTimes("Waiting for the other ranks"),
        threeTimes("No available shared memory broadcast block"),
        // Diagnostics and warnings.
        "Gradient overflow",
        "overflow cond: True",
        "number of skipped iterations: 1",
        "node:[a] reduce precision from int64 to int32",
        "There are 2 node/nodes used reduce precision",
        "do not support double dtype",
        "raise precision",
        "The operator 'aten::a' is not currently supported on the NPU backend and will fall back",
        "kernel [Sort] can not support dtype int64, now running on AiCpu",
        "rowsize is larger than allocated memory max_rowsize: 6, current rowwize: 9",
        "unknown shape",
        "InferenceContext of node a is null",
        "WARN a",
        "UserWarning a",
        "[warn] a",
        "warning: a",
        "12:00:00: W a",
        // TF-Adapter.
        "Begin GeOp::ComputeAsync, kernel_name:a",
        "RunGraphAsync callback, status:0",
        "BuildOutputTensorInfo, num_outputs:1",
        "The graph need rebuild",
        "no need to rebuild",
        "The model has been compiled on the Ascend AI processor",
        "1 I tf_adapter/a.cc",
        "1 E tf_adapter/a.cc",
        "[GEOP] a",
    };
}

} // namespace

TEST_CASE("the cues hide no wording from the rule that reads it", "[importers]")
{
    const Scratch folder;
    std::string everyReading;
    for (const std::string& log : logsBehindCues()) {
        CAPTURE(log);
        const std::string file = folder.write("train.log", log + '\n');
        const Lines readings = readingsOf(file, Cues::forEveryRule);
        CHECK(readingsOf(file, ownCues) == readings);
        // A sample that reads the same with no cues would prove nothing.
        CHECK(readingsOf(file, noCues) != readings);
        for (const std::string& reading : readings)
            everyReading += reading + '\n';
    }
    // A new dialect or kind of message needs a sample.
    for (const Dialect& dialect : allDialects()) {
        if (dialect.time)
            CHECK(everyReading == Holding{fmt::format(" step {}\n", dialect.name)});
    }
    for (int kind = 0; kind <= static_cast<int>(MessageKind::Routine); ++kind)
        CHECK(everyReading == Holding{fmt::format(" of kind {}:", kind)});
}

TEST_CASE("the cues hide no line of a real log from a rule that would match it", "[corpus]")
{
    if (!hasCorpus())
        return;
    std::size_t compared = 0;
    for (const Path& folder : listFolder(corpusCase("")).folders) {
        for (const Path& file :
             nameOf(folder).starts_with("log-") ? listFolder(folder).files : std::vector<Path>()) {
            INFO(file);
            const Lines readings = readingsOf(file, Cues::forEveryRule);
            CHECK(readingsOf(file, ownCues) == readings);
            compared += readings.size();
        }
    }
    CHECK(compared > 1000);
}

} // namespace npuscope::test
