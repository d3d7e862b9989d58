#include "support/captures.h"
#include "support/catch.h"
#include "support/files.h"

namespace npuscope::test {
namespace {

constexpr Nanos micros = 1000;
constexpr Nanos millis = 1'000'000;

std::optional<Finding> findingIn(const WholeRun& run, std::string_view id)
{
    const Diagnosis diagnosis = run.findings();
    const auto found = std::ranges::find(diagnosis.findings, id, &Finding::id);
    return found == diagnosis.findings.end() ? std::nullopt : std::optional(*found);
}

/// Fifty steps, each with an op on a core, one like `second`, and another on a core after `pause`.
/// The two on a core take `core` together.
WholeRun repeating(Nanos core, OpSpec second, Nanos duration, Nanos pause = 0)
{
    std::vector<OpSpec> ops;
    const Nanos step = core + duration + pause;
    for (Nanos start = 0; start < 50 * step; start += step) {
        second.start = start + core / 2;
        second.end = second.start + duration;
        ops.insert(ops.end(), {{start, second.start}, second, {second.end + pause, start + step}});
    }
    return runOf(ops, stepsLasting(std::vector<Nanos>(50, step)));
}

std::string repeated(const std::string& text, int count)
{
    std::string all;
    while (count-- > 0)
        all += text;
    return all;
}

std::string stepLines(int count, const std::string& milliseconds)
{
    return repeated("epoch time: 9 ms, per step time: " + milliseconds + " ms\n", count);
}

WholeRun logRun(const std::string& text)
{
    return openFiles({{"train.log", text}});
}

/// Two devices whose steps take 100 ms, of which one computes 50 ms and the other `compute`.
WholeRun twoDevicesComputing(Nanos compute)
{
    const OpSpec wait{.unit = Unit::Communication, .type = "AllReduce"};
    return runOfCaptures({repeating(50 * millis, wait, 50 * millis).whole.front(),
                          repeating(compute, wait, 100 * millis - compute).whole.front()});
}

} // namespace

TEST_CASE("AI CPU ops are a finding from 20 microseconds and a hundredth of op time", "[model]")
{
    const OpSpec sort{.unit = Unit::AiCpu, .type = "TopK"};
    CHECK(findingIn(repeating(1000 * micros, sort, 21 * micros), "aicpu-fallback").value().cost == 21 * micros);
    CHECK_FALSE(findingIn(repeating(1000 * micros, sort, 20 * micros), "aicpu-fallback"));
    CHECK(findingIn(repeating(9800 * micros, sort, 100 * micros), "aicpu-fallback"));
    CHECK_FALSE(findingIn(repeating(10 * millis, sort, 100 * micros), "aicpu-fallback"));
    CHECK_FALSE(
        findingIn(repeating(millis, {.unit = Unit::AiCpu, .type = "GetNext"}, millis), "aicpu-fallback"));
}

TEST_CASE("waiting for input is a finding from a tenth of the step", "[model]")
{
    const OpSpec fetch{.unit = Unit::AiCpu, .type = "GetNext"};
    CHECK(findingIn(repeating(50 * millis, fetch, 11 * millis), "input-bound").value().cost == 11 * millis);
    CHECK(findingIn(repeating(890 * micros, fetch, 110 * micros), "input-bound"));
    CHECK_FALSE(findingIn(repeating(100 * millis, fetch, 11 * millis), "input-bound"));
}

TEST_CASE("short gaps are launch gaps and long ones bursts, each from its share", "[model]")
{
    CHECK(findingIn(repeating(600 * micros, {}, 290 * micros, 110 * micros), "launch-bound").value().cost ==
          110 * micros);
    CHECK_FALSE(findingIn(repeating(600 * micros, {}, 310 * micros, 90 * micros), "launch-bound"));
    CHECK_FALSE(findingIn(repeating(600 * micros, {}, 200 * micros, millis), "launch-bound"));
    CHECK(findingIn(repeating(2 * millis, {}, 900 * micros, millis), "bursty-utilization"));
    CHECK_FALSE(findingIn(repeating(2 * millis, {}, 1100 * micros, millis), "bursty-utilization"));
    CHECK_FALSE(findingIn(repeating(millis, {}, millis, 999 * micros), "bursty-utilization"));
}

TEST_CASE("casts, wide matrix ops and exposed collectives are findings from a tenth", "[model]")
{
    const std::pair<std::string_view, OpSpec> rules[] = {
        {"cast-overhead", {.type = "Cast"}},
        {"mixed-precision-inactive", {.type = "MatMul", .shapes = "8,8", .dataTypes = "float32"}},
        {"exposed-communication", {.unit = Unit::Communication, .type = "AllReduce"}}};
    for (const auto& [id, op] : rules) {
        CAPTURE(id);
        CHECK(findingIn(repeating(890 * micros, op, 110 * micros), id));
        CHECK_FALSE(findingIn(repeating(910 * micros, op, 90 * micros), id));
    }
    CHECK_FALSE(
        findingIn(repeating(millis, {.type = "MatMul", .shapes = "8,8", .dataTypes = "float16"}, millis),
                  "mixed-precision-inactive"));
    CHECK_FALSE(findingIn(runOf({{0, 10}, {10, 900, Unit::AiCore, "Cast"}}), "cast-overhead"));
}

TEST_CASE("shapes that change between steps are a finding from a fifth of op time", "[model]")
{
    const auto changingFor = [](Nanos duration) {
        std::vector<OpSpec> ops;
        for (Nanos start = 0; start < 6000; start += 100) {
            ops.push_back(
                {.start = start, .end = start + duration, .type = "Pad", .shapes = std::to_string(start)});
            ops.push_back({.start = start + duration, .end = start + 100, .shapes = "4"});
        }
        return runOf(ops, stepsLasting(std::vector<Nanos>(60, 100)));
    };
    CHECK(findingIn(changingFor(21), "dynamic-shape"));
    CHECK_FALSE(findingIn(changingFor(19), "dynamic-shape"));
}

TEST_CASE("a rank is slow from a twentieth of the step", "[model]")
{
    const Finding slow = findingIn(twoDevicesComputing(56 * millis), "slow-rank").value();
    CHECK(slow.device == 1);
    CHECK(slow.cost == 6 * millis);
    CHECK_FALSE(findingIn(twoDevicesComputing(54 * millis), "slow-rank"));
}

TEST_CASE("a lowered clock is a finding from a twentieth below its highest", "[model]")
{
    const auto clockedAt = [](double megahertz) {
        WholeRun run = repeating(millis, {}, millis);
        Counter clock;
        clock.meaning = CounterMeaning::CoreFrequency;
        clock.device = 0;
        clock.time = {-1, 0};
        clock.value = {1000, megahertz};
        std::const_pointer_cast<Capture>(run.whole.front())->counters.push_back(clock);
        return run;
    };
    CHECK(findingIn(clockedAt(940), "low-frequency").value().cost == 120 * micros);
    CHECK_FALSE(findingIn(clockedAt(960), "low-frequency"));
}

TEST_CASE("a log's warm-up, shift and target each have their limit", "[model]")
{
    CHECK(findingIn(logRun(stepLines(1, "151") + stepLines(5, "100")), "warmup"));
    CHECK_FALSE(findingIn(logRun(stepLines(1, "150") + stepLines(5, "100")), "warmup"));
    CHECK(findingIn(logRun(stepLines(4, "100") + stepLines(5, "121")), "step-time-shift").value().cost ==
          21 * millis);
    CHECK_FALSE(findingIn(logRun(stepLines(4, "100") + stepLines(5, "119")), "step-time-shift"));
    WholeRun run = logRun(stepLines(5, "100"));
    run.options.target = 100 * millis;
    CHECK_FALSE(findingIn(run, "below-target"));
    run.options.target = 100 * millis - 1;
    CHECK(findingIn(run, "below-target").value().cost == 1);
}

TEST_CASE("one line of a log is enough for an error, overflow, fallback or narrowed type", "[model]")
{
    const std::pair<std::string_view, std::string> rules[] = {
        {"runtime-error", "EZ9999: Inner Error!\n"},
        {"overflow", "epoch: 1 step: 9, loss is nan\n"},
        {"host-fallback", "Warning: The operator 'aten::roll' is not currently supported on the NPU backend "
                          "and will fall back to run on the CPU.\n"},
        {"precision-reduced", "[WARNING] node:[Gather] reduce precision from int64 to int32\n"}};
    for (const auto& [id, line] : rules) {
        CAPTURE(id);
        CHECK(findingIn(logRun(stepLines(3, "100") + line), id).value().line == 4);
        CHECK_FALSE(findingIn(logRun(stepLines(3, "100")), id));
    }
}

TEST_CASE("memory is a finding from nine tenths, and impossible above the capacity", "[model]")
{
    const auto holding = [](int used) {
        return openFiles({{"smi.csv", "utilization.gpu [%], memory.used [MiB], memory.total [MiB]\n5 %, " +
                                          std::to_string(used) + " MiB, 15307 MiB\n"}});
    };
    CHECK_FALSE(findingIn(holding(13700), "memory-peak"));
    CHECK(findingIn(holding(13800), "memory-peak").value().title == Holding{"90"});
    CHECK(findingIn(holding(28061), "memory-peak").value().title == Holding{"impossible"});
}

TEST_CASE("a monitor's uneven peaks are given no usual length or distance", "[model]")
{
    const auto burst = [](int high, int low) {
        return repeated("90 %, 1 MiB, 9 MiB\n", high) + repeated("0 %, 1 MiB, 9 MiB\n", low);
    };
    const WholeRun run = openFiles({{"smi.csv", "utilization.gpu [%], memory.used [MiB], memory.total [MiB]\n" +
                                                    burst(1, 1) + burst(5, 5) + burst(20, 40) + burst(1, 0)}});
    const Finding finding = findingIn(run, "bursty-utilization").value();
    CHECK(finding.title == Holding{"4 peaks of up to 90 %, at uneven intervals"});
    CHECK(finding.evidence.at(0) == Holding{"differ widely in length"});
}

} // namespace npuscope::test
