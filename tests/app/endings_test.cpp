#include "base/strings.h"
#include "support/catch.h"
#include "support/json.h"

#include <fmt/format.h>

namespace npuscope::test {

namespace {

std::string plainSteps(int first, int last)
{
    std::string log;
    for (int step = first; step <= last; ++step)
        log += fmt::format("step {} loss 1.5 time: 0.25s\n", step);
    return log;
}

/// A traceback whose outermost frame is in `function`. That of an uncaught exception is in "<module>".
std::string thrown(const std::string& exception, const std::string& function = "<module>",
                   const std::string& prefix = {})
{
    return fmt::format(
        "{0}Traceback (most recent call last):\n{0}  File \"train.py\", line 9, in {1}\n{0}    run()\n{0}{2}\n",
        prefix, function, exception);
}

nlohmann::json summaryOfText(const std::string& log)
{
    const Scratch folder;
    return jsonOf({"summary", folder.write("train.log", log)});
}

/// Returns the title of the finding on a crash, which is empty if there is none.
std::string crashTitleIn(const nlohmann::json& summary)
{
    for (const nlohmann::json& finding : summary.at("findings")) {
        if (finding["id"] == "runtime-error")
            return finding["title"];
    }
    return {};
}

} // namespace

TEST_CASE("each recorded log gives its planted ending, rank and step time, however it was saved", "[app]")
{
    const std::string folder = NPUSCOPE_SOURCE "/tests/recorded_logs/";
    const nlohmann::json all = nlohmann::json::parse(contentOf(folder + "planted.json"));
    REQUIRE(all.size() > 10);
    for (const nlohmann::json& planted : all) {
        CAPTURE(planted);
        const std::string text = contentOf(folder + planted.value("log", ""));
        const nlohmann::json summary = summaryOfText(text);
        nlohmann::json log = summary["log"];
        CHECK(log["ending"] == planted["ending"]);
        CHECK(log.value("median_step_ns", 0.0) == Approx(planted.value("step_ms", 0.0) * 1e6).epsilon(0.05));
        const bool hasFailed = planted["ending"] == "crashed" || planted["ending"] == "killed";
        CHECK(crashTitleIn(summary).empty() == !hasFailed);
        if (hasFailed)
            CHECK(log.value("failed_rank", -1) == planted.value("rank", -1));
        else if (planted.contains("rank"))
            CHECK(log["launches"][0]["ending"] == "crashed");

        log.erase("file");
        for (const std::string& saved : {replaced(text, "\n", "\r\n"), "\xef\xbb\xbf" + text,
                                         std::string(text.substr(0, text.size() - 1))}) {
            nlohmann::json other = summaryOfText(saved)["log"];
            other.erase("file");
            CHECK(other == log);
        }
    }
}

TEST_CASE("an error that the job outlives is a note, and no failure", "[app]")
{
    const std::string caught = thrown("ValueError: no answer for item 'a'", "grade");
    const std::string ordinary = "building the tokenizer\nsetting the seed\nloading weights\n";
    for (const auto& [log, ending] : Files{
             {caught + plainSteps(1, 4), "unfinished"},
             {caught + ordinary, "unfinished"},
             {thrown("ImportError: no apex") + plainSteps(1, 2) + "Training complete\n", "finished"},
             {caught + plainSteps(1, 4) + thrown("ValueError: no answer for item 'b'", "grade"), "unfinished"},
             {"ERROR no answer\n" + thrown("ValueError: no answer") + "skipping it\n", "unfinished"},
             {plainSteps(1, 4) + "EZ9999: no such axis\nTraining completed\n", "finished"},
             {plainSteps(1, 4) + "Training completed\n[ERROR] RUNTIME(7,python): no context\n", "finished"}}) {
        CAPTURE(log);
        const nlohmann::json summary = summaryOfText(log);
        CHECK(summary["log"]["ending"] == ending);
        CHECK(summary["log"]["survived_errors"] > 0);
        CHECK(crashTitleIn(summary).empty());
    }
    CHECK(runCommand({"diagnose", Scratch().write("a.log", caught + plainSteps(1, 4))}).out ==
          Holding{"goes on after an error on line 4"});
}

TEST_CASE("what a job prints as it exits is no failure", "[app]")
{
    for (const std::string& end :
         {"Exception ignored in: <function Pool.__del__>\n" + thrown("OSError: closed"),
          "Exception in thread Thread-1:\n" + thrown("EOFError", "run"),
          std::string("Training completed\n[ERROR] (PID:9, Device:-1, RankID:-1) ERR99999 UNKNOWN exception\n"),
          std::string("MeanSquaredError: 0.0123\n"), thrown("OSError: busy", "_run_finalizers"),
          std::string("run.sh: line 9: 77 Killed              nvidia-smi -l 5\n"),
          std::string("[ERROR] TBE Subprocess[a] raise error[], main process disappeared!\n"),
          std::string("Training completed\nrun.sh: line 9: 77 Terminated              npu-smi info watch\n")}) {
        CAPTURE(end);
        CHECK(crashTitleIn(summaryOfText(plainSteps(1, 4) + end)).empty());
    }
}

TEST_CASE("the title of a crash is its reason, from the process that failed first", "[app]")
{
    const std::string launcher =
        "failed (exitcode: 1) local_rank: 0 (pid: 7) of binary: python\n" + thrown("a.b.ChildFailedError: ");
    const std::string ordinary = "building the tokenizer\nsetting the seed\nloading weights\n";
    for (const auto& [log, reason] :
         Files{{fmt::format("{}{}{}{}", thrown("OSError: no libfast.so", "load"), ordinary,
                            thrown("AssertionError: 30 layers"), launcher),
                "AssertionError: 30 layers"},
               {thrown("KeyError: 'a'", "<module>", "[rank1]: ") +
                    thrown("RuntimeError: NPU out of memory", "<module>", "[rank0]: "),
                "KeyError: 'a'"},
               {thrown("KeyError: 'a'", "get") +
                    "\nDuring handling of the above exception, another exception occurred:\n\n" +
                    thrown("ValueError: no such model"),
                "ValueError: no such model"},
               {thrown("RuntimeError: Caught KeyError in DataLoader worker process 0.") + "Original " +
                    thrown("KeyError: 'a'", "fetch"),
                "KeyError: 'a'"},
               {thrown("pkg.errors.LoadError: cannot read /data/sets/new/a.bin") +
                    "wandb: a\nwandb: b\nwandb: c\nTraining done\n",
                "LoadError: cannot read a.bin"},
               {"terminate called after throwing an instance of 'a'\n  what():  bad stride\nAborted (core "
                "dumped)\n",
                "bad stride"},
               {"EZ9999: Inner Error!\nEZ9999[PID: 3] 2025-03-01-10:00:09.100.200 (EZ9999):  k is too "
                "large.[FUNC:a]\n",
                "k is too large."},
               {"[ERROR] 2025-03-01-10:00:00 (PID:9, Device:-1, RankID:-1) ERR99999 UNKNOWN exception\n(Task "
                "pid=5)     'shuffle': True,\n",
                "the log does not say why"},
               {thrown("IndexError: row 9", "<module>", "[rank1]: ") + plainSteps(5, 8) + launcher,
                "IndexError: row 9"},
               {thrown("OSError: handle is closed", "get") + thrown("KeyError: 'a'"), "KeyError: 'a'"},
               {"5/9 [00:01<00:01, 4.00it/s]" + thrown("OSError: disk full") + plainSteps(5, 5),
                "OSError: disk full"},
               {fmt::format("{0}{1}{1}{1}{1}{0}", thrown("KeyError: 'a'", "run"), ordinary), "KeyError: 'a'"},
               {launcher, "the log does not say why"}}) {
        CAPTURE(log);
        CHECK(crashTitleIn(summaryOfText(plainSteps(1, 4) + log)) == "The run failed: " + reason);
    }
}

TEST_CASE("an error that was retried is not the cause of a later crash", "[app]")
{
    const std::string shortage = plainSteps(1, 4) + thrown("RuntimeError: NPU out of memory", "step");
    for (const char* retry : {"WARNING: retrying with a smaller batch\n", "NPU out of memory, retrying\n"}) {
        CAPTURE(retry);
        CHECK(crashTitleIn(summaryOfText(shortage + retry + thrown("KeyError: 'a'"))) ==
              "The run failed: KeyError: 'a'");
        CHECK(summaryOfText(shortage + retry)["log"]["ending"] == "unfinished");
    }
    CHECK(summaryOfText(shortage + "WARNING: not retrying\n")["log"]["ending"] == "crashed");
}

TEST_CASE("only the last launch decides how a log ends, and a saved run keeps them all", "[app]")
{
    const Scratch folder;
    const std::string log =
        folder.write("a.log", plainSteps(1, 4) + thrown("KeyError: 'a'") + "nohup: ignoring input\n" +
                                  plainSteps(1, 4) + "Training completed\n" + plainSteps(1, 4) + "Killed\n");
    REQUIRE(runCommand({"convert", log, "-o", folder / "a.npuscope"}).status == 0);
    for (const std::string& path : {log, std::string(folder / "a.npuscope")}) {
        const nlohmann::json summary = jsonOf({"summary", path});
        Lines endings;
        for (const nlohmann::json& launch : summary["log"]["launches"])
            endings.push_back(launch["ending"]);
        CHECK(endings == Lines{"crashed", "finished", "killed"});
        CHECK(crashTitleIn(summary) == "The run was killed: a process got SIGKILL");
    }
}

TEST_CASE("a platform's words about its own helpers do not end a launch", "[app]")
{
    const nlohmann::json log =
        summaryOfText("[init] exit with 0\n" + plainSteps(1, 4) +
                      "bootstrap is exiting with exit code -1\n[sidecar] training is completed\n")["log"];
    CHECK(log["launches"].size() == 1);
    CHECK(log["ending"] == "killed");
}

TEST_CASE("a script's last words do not undo a kill", "[app]")
{
    CHECK(summaryOfText(plainSteps(1, 4) + "Killed\nTraining finished\n")["log"]["ending"] == "killed");
}

TEST_CASE("a run that reaches its totals has finished, with no word of it", "[app]")
{
    const auto endingOf = [](int epochs) {
        std::string log;
        for (int line = 0; line < epochs * 4; ++line)
            log += fmt::format("Epoch [{}/3], Step [{}/40], Loss: 1.5\n", line / 4 + 1, line % 4 * 10 + 10);
        return summaryOfText(log)["log"]["ending"];
    };
    CHECK(endingOf(2) == "unfinished");
    CHECK(endingOf(3) == "finished");
}

TEST_CASE("a server with requests and no tokens has stalled, and a slow rollout is a finding", "[app]")
{
    const auto said = [](const std::string& log) {
        return runCommand({"diagnose", Scratch().write("a.log", log)}).out;
    };
    const auto report = [](int tokens, int running) {
        return fmt::format("INFO 03-01 10:00:00 [loggers.py:9] Avg prompt throughput: 0.0 tokens/s, Avg "
                           "generation throughput: {}.0 tokens/s, Running: {} reqs\n",
                           tokens, running);
    };
    CHECK(said(report(80, 4) + report(80, 4) + report(0, 4)) == Holding{"stopped generating"});
    CHECK(!contains(said(report(80, 4) + report(80, 4) + report(0, 0)), "stopped generating"));
    const auto rollout = [](int seconds) {
        return fmt::format("step:1 - timing_s/gen:{0}.0 - timing_s/step:50.0\nstep:2 - timing_s/gen:{0}.0 - "
                           "timing_s/step:50.0\n",
                           seconds);
    };
    CHECK(said(rollout(41)) == Holding{"Generation takes 82 %"});
    CHECK(!contains(said(rollout(20)), "Generation takes"));
}

} // namespace npuscope::test
