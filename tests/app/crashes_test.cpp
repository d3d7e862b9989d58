#include "base/strings.h"
#include "support/catch.h"
#include "support/files.h"

#include <fmt/format.h>

namespace npuscope::test {

namespace {

std::string diagnosisOf(const Files& files)
{
    const Scratch folder(files);
    const CommandResult result = runCommand({"diagnose", folder.path()});
    // Long lines are wrapped.
    std::string text = replaced(result.out + result.err, "\n", " ");
    text.erase(std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; }).begin(),
               text.end());
    return text;
}

std::string diagnosisOfLog(const std::string& log)
{
    return diagnosisOf({{"train.log", log}});
}

std::string raised(const std::string& exception, const std::string& prefix = {})
{
    return prefix + "Traceback (most recent call last):\n" + prefix + "  File \"train.py\", line 9, in main\n" +
           prefix + exception + '\n';
}

std::string stampedSteps(const std::vector<int>& seconds, const std::string& beforeLast = {})
{
    std::string log;
    for (int step = 0, now = 0; const int took : seconds) {
        now += took;
        log += ++step == std::ssize(seconds) ? beforeLast : "";
        log += fmt::format("2025-03-01 10:{:02}:{:02},000 step {} loss 1.5\n", now / 60, now % 60, step);
    }
    return log;
}

} // namespace

TEST_CASE("a CANN code is found in each of its spellings, behind any prefix", "[app]")
{
    const std::string head =
        GENERATE(as<std::string>(), "EL0004: ", "EL0004: 2025-03-01-10:00:00.123.456 ",
                 "EL0004: [PID: 77] 2025-03-01-10:00:00.123.456 ",
                 "[PID: 77] 2025-03-01-10:00:00.123.456 Memory_Allocation_Failure(EL0004): ",
                 "EL0004[PID: 77] 2025-03-01-10:00:00.123.456 (EL0004): ");
    const std::string prefix = GENERATE(as<std::string>(), "", "[rank3]: ", "(Worker pid=77) ");
    CAPTURE(head, prefix);
    const std::string said = diagnosisOfLog(prefix + head + "Failed to allocate memory.\n" + prefix +
                                            "        Solution: Close applications not in use.\n");
    CHECK(said == Holding{"CANN could not allocate device memory"});
    CHECK(said == Holding{"EL0004"});
    CHECK(said == Holding{"Solution: Close applications not in use."});
}

TEST_CASE("advice on memory depends on who holds it, and on the kind of job", "[app]")
{
    const auto shortage = [](const char* reserved) {
        return raised(fmt::format("RuntimeError: NPU out of memory. Tried to allocate 2.00 GiB (NPU 0; 60.00 "
                                  "GiB total capacity; {0} GiB already allocated; {0} GiB current active; 1.00 "
                                  "GiB free; {0} GiB reserved in total by PyTorch)",
                                  reserved));
    };
    const std::string training = diagnosisOfLog(shortage("58.00"));
    CHECK(training == Holding{"smaller batch"});
    CHECK(!contains(training, "--gpu-memory-utilization"));
    CHECK(diagnosisOfLog("INFO 03-01 10:00:00 [api_server.py:9] vLLM API server version 0.9\n" +
                         shortage("58.00")) == Holding{"--gpu-memory-utilization"});
    const std::string shared = diagnosisOfLog(shortage("4.00"));
    CHECK(shared == Holding{"Something else holds 55.0 GiB"});
    CHECK(!contains(shared, "smaller batch"));
}

TEST_CASE("of several ranks, the one that did not merely wait failed first", "[app]")
{
    const std::string timeout =
        "EI0002: 2025-03-01-10:00:00.000.000 The wait execution of the Notify register times out.\n";
    const std::string said = diagnosisOf(
        {{"rank0.log", timeout}, {"rank1.log", raised("ValueError: no such column")}, {"rank2.log", timeout}});
    CHECK(said == Holding{"rank1.log failed first"});
    CHECK(said == Holding{"ValueError: no such column"});
    CHECK(diagnosisOfLog(timeout) == Holding{"most likely on another rank"});
}

TEST_CASE("a traceback in a warning is no failure, and an interrupt is no fault", "[app]")
{
    const std::string steps = stampedSteps({1, 1, 1, 1});
    CHECK(!contains(
        diagnosisOfLog(raised("RuntimeError: no compiler", "W0301 10:00:00.000 77 convert_frame.py:9] ") +
                       steps),
        "no compiler"));
    CHECK(diagnosisOfLog(steps + raised("KeyboardInterrupt")) == Holding{"did not fail by itself"});
}

TEST_CASE("a long pause is a stall unless a line explains it", "[app]")
{
    const std::vector seconds{2, 2, 2, 2, 2, 2, 2, 2, 2, 602};
    CHECK(diagnosisOfLog(stampedSteps(seconds)) == Holding{"stalled for 600"});
    CHECK(!contains(diagnosisOfLog(stampedSteps(seconds, "saving a checkpoint\n")), "stalled"));
}

TEST_CASE("a gradient norm that is not finite is an overflow, though the loss is finite", "[app]")
{
    std::string log;
    for (int step = 1; step <= 12; ++step)
        log += fmt::format("{{'loss': 1.5, 'grad_norm': {}, 'step': {}}}\n", step < 7 ? "0.5" : "nan", step);
    CHECK(diagnosisOfLog(log) == Holding{"NaN or infinite from line 7 to the end"});
}

TEST_CASE("a switch file that turns all fusion off is a finding beside a log", "[app]")
{
    const auto withSwitch = [](const std::string& state) {
        return diagnosisOf(
            {{"train.log", stampedSteps({1, 1, 1, 1})},
             {"fusion_switch.cfg", R"({"Switch": {"GraphFusion": {"ALL": ")" + state + "\"}}}"}});
    };
    CHECK(withSwitch("off") == Holding{"turns all graph fusion off"});
    CHECK(!contains(withSwitch("on"), "turns all graph fusion off"));
}

} // namespace npuscope::test
