#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"

namespace npuscope::test {
namespace {

const std::string twoEpochs = "epoch 1 loss 3.5 cost: 2.0\nepoch 2 loss 1.5 cost: 2.0\n";

} // namespace

TEST_CASE("summary gives an attached log and monitor beside the profile", "[app]")
{
    const Scratch profile(torchNpuFiles(0));
    const Scratch extra({{"train.log", twoEpochs}, {"smi", "# gpu sm\n 0 8\n"}});
    const nlohmann::json summary = jsonOf({"summary", "--with", extra / "train.log", "--with", extra / "smi",
                                           profile.path(), "--steps-per-line", "10"});
    CHECK(summary["devices"].size() == 1);
    CHECK(summary["log"]["median_step_ns"] == 200'000'000);
    CHECK(summary["log"]["last_loss"] == 1.5);
    CHECK(summary["samples"]["peak_utilization_percent"] == 8);
    CHECK(runCommand({"summary", extra / "train.log"}).out == Holding{"read as seconds"});

    CHECK(runCommand({"summary", profile.path(), "--with", extra / "smi", "-o", extra / "smi"}).status == 3);
    CHECK(contentOf(extra / "smi") == "# gpu sm\n 0 8\n");
}

TEST_CASE("steps fails when the target is missed", "[app]")
{
    const Scratch folder;
    const std::string log = folder.write("train.log", twoEpochs);
    CHECK(jsonOf({"steps", log, "--steps-per-line", "1", "--target-ms", "2000"})["target_met"] == true);
    const CommandResult missed =
        runCommand({"steps", log, "--steps-per-line", "1", "--target-ms", "1000", "--batch-size", "8"});
    CHECK(missed.status == 1);
    CHECK(
        missed.out ==
        Holding{
            "Target missed: 2000 ms per step (4.0 samples/s). The target is 1000 ms per step (8.0 samples/s)"});
    const Scratch profile(torchNpuFiles(0));
    CHECK(runCommand({"steps", profile.path(), "--target-ms", "0.000001"}).status == 1);
}

TEST_CASE("a step pattern reads any text, and a useless one shows candidate lines", "[app]")
{
    const Scratch folder;
    const std::string log = folder.write("own.txt", std::string(60, 'a') + "!\nround 1 took=2.5\n");
    CHECK(jsonOf({"summary", log, "--step-pattern", "took=([0-9.]+)", "--time-unit",
                  "ms"})["log"]["first_step_ns"] == 2'500'000);
    for (const std::string pattern : {"took=(", "took", "never=(\\d+)", "^(a+)+$"}) {
        CAPTURE(pattern);
        const CommandResult result = runCommand({"summary", log, "--step-pattern", pattern});
        CHECK(result.status == 2);
        CHECK(result.err == Holding{"round 1 took=2.5"});
    }
}

TEST_CASE("log options out of range are wrong usage", "[app]")
{
    const Scratch folder;
    const std::string log = folder.write("train.log", twoEpochs);
    for (const std::string flag :
         {"--steps-per-line", "--batch-size", "--target-ms", "--time-unit", "--dialect", "--launch"})
        CHECK(runCommand({"steps", log, flag, "0"}).status == 2);
}

} // namespace npuscope::test
