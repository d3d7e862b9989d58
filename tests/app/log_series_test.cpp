#include "base/strings.h"
#include "cli/command_line.h"
#include "support/catch.h"
#include "support/json.h"

#include <bit>
#include <fmt/format.h>
#include <protozero/pbf_writer.hpp>

#include <sstream>

namespace npuscope::test {

namespace {

/// `line` with each step from 1 to 12 as {0}, ten times that as {1}, and 2.5 times that as {2}.
std::string twelveLines(const std::string& line)
{
    std::string log;
    for (int step = 1; step <= 12; ++step)
        log += fmt::format(fmt::runtime(line), step, step * 10, step * 2.5) + '\n';
    return log;
}

nlohmann::json logFigures(const std::string& name, const std::string& content,
                          std::vector<std::string> flags = {})
{
    const Scratch folder;
    flags.insert(flags.begin(), {"summary", folder.write(name, content)});
    return jsonOf(flags)["log"];
}

std::string eventFile(int steps, const std::string& tag = "train/loss", std::int64_t stride = 1)
{
    std::string file;
    for (int step = 0; step <= steps; ++step) {
        std::string bytes;
        protozero::pbf_writer event(bytes);
        event.add_double(1, 1.7e9 + step * 0.25);
        if (step == 0) {
            event.add_string(3, "brain.Event:2");
        } else {
            event.add_int64(2, step * stride);
            protozero::pbf_writer summary(event, 5);
            protozero::pbf_writer value(summary, 1);
            value.add_string(1, tag);
            value.add_float(2, static_cast<float>(step));
        }
        file += Bytes(12).put(0, 8, bytes.size()).text + bytes + Bytes(4).text;
    }
    return file;
}

} // namespace

TEST_CASE("a time that is named as a step's is no clock, though it creeps upwards", "[app]")
{
    const std::string name =
        GENERATE("elapsed time per iteration (s)", "total step time (s)", "step_timing in s");
    std::string log;
    for (int step = 1; step <= 5; ++step)
        log += fmt::format("iteration {} | {}: 20.{}0 | loss: 6.2\n", step, name, step);
    const Scratch folder;
    std::ostringstream out;
    std::ostringstream errors;
    runCommandLine({"summary", folder.write("train.log", log)}, {out, errors}, {});
    CHECK(out.str() == Holding{"20.3 s (median of 5 samples"});
}

TEST_CASE("a clock over a counter gives the step time in any kind of file", "[app]")
{
    for (const auto& [name, content] :
         Files{{"prose.log", twelveLines("update {1}, loss 2.0, elapsed {2:.1f}s")},
               {"lines.jsonl", twelveLines(R"({{"step": {1}, "loss": 2.0, "elapsed_s": {2:.1f}}})")},
               {"metrics.csv", "step,loss,elapsed_s\n" + twelveLines("{1},2.0,{2:.1f}")},
               {"titled.csv", "# Exported: today\nRun 4,,\n,,\nstep,loss,elapsed_s\n-,-,s\n" +
                                  twelveLines("{1},2.0,{2:.1f}")},
               {"returns.csv", replaced("step,loss,elapsed_s\n" + twelveLines("{1},2.0,{2:.1f}"), "\n", "\r")},
               {"columns.log", "  iter   loss   elapsed_s\n-------\n" + twelveLines("  {1}  2.0  {2:.1f}")},
               {"mean.log", twelveLines("step:{1}/900 train_loss:2.0 train_time:{2:.3f}s step_avg:250.00ms")},
               {"events.out.tfevents.1.host", eventFile(12)}}) {
        CAPTURE(name);
        CHECK(logFigures(name, content)["median_step_ns"] == 250'000'000);
    }
}

TEST_CASE("a file of records that is cut at any byte keeps every whole one", "[app]")
{
    for (std::size_t size = eventFile(3).size(); size < eventFile(5).size(); ++size) {
        CAPTURE(size);
        CHECK(logFigures("events.out.tfevents.1", eventFile(5).substr(0, size))["last_loss"] ==
              (size < eventFile(4).size() ? 3 : 4));
    }
    const std::string state = R"({"log_history": [)" + twelveLines(R"({{"loss": {0}.5, "step": {0}}},)");
    CHECK(logFigures("trainer_state.json", state + R"({"loss": 9)")["last_loss"] == 12.5);
}

TEST_CASE("a TensorBoard record whose length would overflow ends the file as damaged", "[app]")
{
    // Adding the four bytes of the checksum to these lengths wraps round.
    const std::uint64_t length = std::numeric_limits<std::uint64_t>::max() - GENERATE(0U, 3U);
    const std::string file = eventFile(4) + Bytes(12).put(0, 8, length).text + std::string(64, '\x0a');
    CHECK(logFigures("events.out.tfevents.1", file)["last_loss"] == 4);
    CHECK(problemLines(openFiles({{"events.out.tfevents.1", file}})) == Lines{"truncated×1"});
}

TEST_CASE("the clock overrules a time that covers part of a step, unless the user chose it", "[app]")
{
    const std::string log = twelveLines("step {1} loss 2.0 step_time: 0.05s elapsed {2:.1f}s");
    CHECK(logFigures("a.log", log)["median_step_ns"] == 250'000'000);
    CHECK(logFigures("a.log", log, {"--step-number", "step_time"})["median_step_ns"] == 50'000'000);
    const Scratch folder;
    const CommandResult unknown = runCommand({"summary", folder.write("a.log", log), "--step-number", "x"});
    CHECK(unknown.status == 2);
    CHECK(unknown.err == Holding{"step_time, elapsed"});
}

TEST_CASE("what may not be a step's time is offered, and not stated", "[app]")
{
    for (const auto& [log, key] :
         Files{{twelveLines("batch: {1}, time: 8.5, loss: 2.0"), "number:time"},
               {twelveLines("[{1}/288] BatchTime: 0.010 (0.045) Loss: 0.5"), "number:BatchTime"},
               {twelveLines("{0}/900 [00:01<00:09, 5.00s/it]"), "tqdm"},
               {twelveLines("Train Epoch: 1 [{1}/60000 (0%)] loss 2.0 elapsed {2:.1f}s"), "number:elapsed"},
               {twelveLines("a: 0.25 s/iter") + twelveLines("b: 4.0 s/iter"), "number:a (s/iter)"}}) {
        CAPTURE(log);
        const nlohmann::json figures = logFigures("a.log", log);
        CHECK(!figures.contains("median_step_ns"));
        CHECK(figures["unconfirmed"][0]["dialect"] == key);
        CHECK(logFigures("a.log", log, {"--dialect", key})["median_step_ns"] ==
              figures["unconfirmed"][0]["median_ns"]);
    }
}

TEST_CASE("a count, a setting and a rate of samples are no time", "[app]")
{
    for (const char* line : {"Total steps: 435", "n_steps: 3", "iters: {1}, epoch: 1", "step {0} time: 3",
                             "Batch [{1}] Speed: 37.9 samples/sec"}) {
        CAPTURE(line);
        const nlohmann::json figures = logFigures("a.log", twelveLines(line) + "loss: 2.0\n");
        CHECK((!figures.contains("median_step_ns") && !figures.contains("unconfirmed")));
    }
}

TEST_CASE("an epoch's time is given under that name", "[app]")
{
    for (const char* line : {"Epoch[{0}] Time cost=2.5", "2025-03-01 10:00:{2:06.3f} epoch {0} loss 2.0",
                             "Epoch: {0}%|##| {0}/90 [00:01<00:09, 2.50s/it]"}) {
        CAPTURE(line);
        const nlohmann::json figures = logFigures("a.log", twelveLines(line));
        CHECK(figures["median_epoch_ns"] == 2'500'000'000);
        CHECK(!figures.contains("median_step_ns"));
        CHECK(logFigures("a.log", twelveLines(line), {"--steps-per-line", "10"})["median_step_ns"] ==
              250'000'000);
    }
}

TEST_CASE("a time beside the steps of an epoch is divided by them only if the clock shows that it covers them",
          "[app]")
{
    const std::string line = "Epoch: [{0}/300], batch: [10/10], loss: 2.5, time: 2.5s";
    CHECK(logFigures("a.log", twelveLines("2025-03-01 10:00:{2:06.3f} " + line))["median_step_ns"] ==
          250'000'000);
    CHECK(logFigures("a.log", twelveLines(line))["unconfirmed"][0]["median_ns"] == 2'500'000'000);
}

TEST_CASE("the bars of prediction and validation are not training's, however long they are", "[app]")
{
    const std::string keras = twelveLines("Epoch {0}/12\n20/20 [====] - 5s 250ms/step - loss: 1.5") +
                              "313/313 [====] - 1s 3ms/step - loss: 1.2\n313/313 [====] - 1s 2ms/step\n";
    CHECK(logFigures("a.log", keras)["median_step_ns"] == 250'000'000);
    CHECK(!logFigures("a.log", "Train on 20 samples\n" + keras).contains("median_step_ns"));
    const std::string lightning =
        twelveLines("Epoch 0: {0}/12 [00:01<00:09, 4.00it/s]") +
        twelveLines("Validation: {0}/12 [00:01<00:09, 40.00it/s]\rValidation: {1}/12 [00:01<00:09, 40.00it/s]");
    CHECK(logFigures("a.log", lightning)["median_step_ns"] == 250'000'000);
}

TEST_CASE("Trainer's totals do not count for a run that was resumed", "[app]")
{
    const std::string totals = "{'train_runtime': 30.0, 'train_steps_per_second': 4.0}\n";
    CHECK(logFigures("a.log", twelveLines("{{'loss': 1.5, 'epoch': {2}}}") + totals)["median_step_ns"] ==
          250'000'000);
    CHECK(!logFigures("a.log", twelveLines("{{'loss': 1.5, 'epoch': 9.{0:02}}}") + totals)
               .contains("median_step_ns"));
}

TEST_CASE("each known producer's line gives its step time under its name", "[app]")
{
    for (
        const auto& [dialect, log] : Files{
            {"llama-factory",
             twelveLines(
                 R"({{"current_steps": {0}00, "total_steps": 9000, "loss": 1.2, "elapsed_time": "1 day, 0:{0:02}:00"}})")},
            {"ms-swift",
             twelveLines(
                 R"x({{"loss": 1.5, "global_step/max_steps": "{0}00/1200", "elapsed_time": "{0}m 0s", "train_speed(iter/s)": 0.{1}}})x") +
                 R"({"log_history": [{"loss": 1.5, "step": 10}]})"},
            {"torchtitan",
             twelveLines("[rank1]:2025-03-01 10:{0:02}:00,005 - root - INFO - step: {0}00  loss:  2.9  memory: "
                         "4.1GiB(6.2%)  tps: 1,365\n[rank0]:2025-03-01 10:{0:02}:00,004 - root - INFO - step: "
                         "{0}00  loss:  2.9  memory: 4.1GiB(6.2%)  tps: 1,365")},
            {"timm", twelveLines("Train: 0 [ {1}/2400 (  0%)]  Loss: 2.4 (2.4)  Time: 0.600s,  250.00/s")},
            {"nanogpt", twelveLines("iter {1}: loss 2.4000, time 600.00ms")},
            {"mmengine", twelveLines(R"({{"data_time": 0.01, "loss": 2.4, "time": 0.6, "step": {1}}})")},
            {"sfmlearner", twelveLines("Epoch: [ 1] [ {1}/ 4590] time: 0.6000")},
            {"per-step", twelveLines("took 0.6 sec/batch")},
            {"clock", twelveLines("I0301 10:{0:02}:00.000000 7 fit.py:9] Step #{0}00: rate 0.01")}}) {
        CAPTURE(log);
        const nlohmann::json figures = logFigures("a.log", log);
        CHECK(figures["dialect"] == dialect);
        CHECK(figures["median_step_ns"] == 600'000'000);
    }
}

TEST_CASE("runs at different paces in one text are launches, and the last counts unless another is chosen",
          "[app]")
{
    const std::string log = twelveLines("Epoch: [55] [ {1}/ 4590] time: 0.1000") +
                            twelveLines("Epoch: [ 1] [ {1}/ 4590] time: 0.6000");
    CHECK(logFigures("a.log", log)["median_step_ns"] == 600'000'000);
    CHECK(logFigures("a.log", log)["launches"][1]["line"] == 13);
    CHECK(logFigures("a.log", log, {"--launch", "1"})["median_step_ns"] == 100'000'000);
    CHECK(runCommand({"summary", Scratch().write("a.log", log), "--launch", "3"}).status == 2);
}

TEST_CASE("TensorBoard's step field may count samples or epochs", "[app]")
{
    const nlohmann::json samples =
        logFigures("events.out.tfevents.1", eventFile(12, "Train/Samples/train_loss", 64));
    CHECK(samples["median_step_ns"] == 250'000'000);
    CHECK(samples["loss_samples"] == 12);
    CHECK(logFigures("events.out.tfevents.1", eventFile(12, "epoch_loss"))["median_epoch_ns"] == 250'000'000);
}

TEST_CASE("a server has rates and no step, and verl's step has parts", "[app]")
{
    const nlohmann::json server = logFigures(
        "a.log",
        twelveLines(
            "INFO 03-01 10:{0:02}:00 [loggers.py:9] Avg prompt throughput: 0.0 tokens/s, Avg generation "
            "throughput: 80.0 tokens/s, Running: {0} reqs, Waiting: 0 reqs, GPU KV cache usage: {2:.1f}%"));
    CHECK(!server.contains("median_step_ns"));
    CHECK(server["serving"]["median_tokens_per_second"] == 80);
    CHECK(server["serving"]["most_running"] == 12);
    CHECK(server["serving"]["most_cache_percent"] == 30);
    const nlohmann::json verl = logFigures(
        "a.log", twelveLines("step:{0} - timing_s/gen:6.0 - timing_s/update_actor:3.0 - timing_s/step:10.0"));
    CHECK(verl["median_step_ns"] == 10'000'000'000);
    CHECK(verl["step_parts_ns"] == nlohmann::json{{"gen", 6'000'000'000}, {"update_actor", 3'000'000'000}});
}

TEST_CASE("a step pattern in Chinese finds its lines in UTF-8 and in GBK", "[app]")
{
    for (const char* line : {"第{0}次 耗时：0.5", "{0} \xBA\xC4\xCA\xB1\xA3\xBA 0.5"})
        CHECK(logFigures("a.log", twelveLines(line),
                         {"--step-pattern", R"(耗时[:：]\s*([\d.]+))"})["median_step_ns"] == 500'000'000);
}

TEST_CASE("a log is read from standard input, and its series are saved with it", "[app]")
{
    const Scratch folder;
    std::istringstream in(twelveLines("update {1}, loss 2.0, accuracy 0.{0}, elapsed {2:.1f}s"));
    std::ostringstream out;
    REQUIRE(runCommandLine({"convert", "-", "-o", folder / "a.npuscope"}, {.out = out, .err = out, .in = &in},
                           {}) == Exit{});
    const nlohmann::json log = jsonOf({"summary", folder / "a.npuscope"})["log"];
    CHECK(log["median_step_ns"] == 250'000'000);
    CHECK(log["series"][0]["name"] == "accuracy");
}

TEST_CASE("a file that is no log is refused with what it looks like", "[app]")
{
    const Scratch folder;
    CHECK(refusalOf(folder.write("a.txt", "import torch\ndef main():\n    pass\n")) == Holding{"source code"});
    CHECK(
        runCommand({"summary", folder.write("b.log", "10:00:01 INFO started\n10:00:02 INFO ready\n")}).status ==
        0);
}

TEST_CASE("a wide table, a JSON array and lines that set a title give their steps", "[app]")
{
    std::string table;
    std::string norms;
    for (int layer = 0; layer < 600; ++layer) {
        table += fmt::format("grad_norm/layer{},", layer);
        norms += "0.123456789012,";
    }
    table += "step,step_time,loss\n";
    std::string titled;
    nlohmann::json records;
    for (int step = 1; step <= 9; ++step) {
        table += fmt::format("{}{},0.25,2\n", norms, step);
        titled += fmt::format("\x1b]0;train\astep {} loss: 2 time: 0.25\n", step);
        records.push_back({{"step", step}, {"step_time", 0.25}, {"loss", 2}});
    }
    const Files files{{"wide.csv", table},
                      {"titled.log", titled},
                      {"flat.json", records.dump()},
                      {"indented.json", records.dump(2)}};
    const Scratch folder(files);
    for (const auto& [name, content] : files) {
        CAPTURE(name);
        CHECK(jsonOf({"summary", folder / name})["log"]["median_step_ns"] == 250'000'000);
    }
}

TEST_CASE("TensorBoard's scalars may be tensors of doubles", "[app]")
{
    const bool isRaw = GENERATE(false, true);
    std::string file = eventFile(0);
    for (int step = 1; step <= 9; ++step) {
        std::string bytes;
        {
            protozero::pbf_writer event(bytes);
            event.add_double(1, 1.7e9 + step * 0.25);
            event.add_int64(2, step);
            protozero::pbf_writer summary(event, 5);
            protozero::pbf_writer value(summary, 1);
            value.add_string(1, "loss");
            protozero::pbf_writer tensor(value, 8);
            tensor.add_enum(1, 2);
            tensor.add_bytes(isRaw ? 4 : 6, Bytes(8).put(0, 8, std::bit_cast<std::uint64_t>(1.5)).text);
        }
        file += Bytes(12).put(0, 8, bytes.size()).text + bytes + Bytes(4).text;
    }
    const Scratch folder;
    const nlohmann::json log = jsonOf({"summary", folder.write("events.out.tfevents.1", file)})["log"];
    CHECK(log["median_step_ns"] == 250'000'000);
    CHECK(log["last_loss"] == 1.5);
}

} // namespace npuscope::test
