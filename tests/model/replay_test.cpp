#include "base/statistics.h"
#include "replay/replay.h"
#include "support/catch.h"
#include "support/planted_faults.h"

#include <fmt/format.h>

#include <array>
#include <iostream>
#include <numeric>
#include <random>

namespace npuscope::test {

namespace {

enum class Halved : std::uint8_t { Ops, Host, Collectives };

FiguresPtr figuresOfJob(const ScriptedJob& job)
{
    return std::make_shared<const DeviceFigures>(openFiles(profileOf(job)).devices().front(), Progress());
}

Nanos replayedAfterHalving(const Replay& replay, const DeviceFigures& figures, Halved halved)
{
    Change change{.host = halved == Halved::Host ? 0.5 : 1};
    for (auto [op, end] = replay.rows(); halved != Halved::Host && op < end; ++op) {
        if ((figures.families[op] == Family::Communication) == (halved == Halved::Collectives))
            change.ops.push_back({op, 0.5});
    }
    Weights weights = replay.recordedWeights();
    replay.apply(change, weights);
    return replay.stepWith(weights);
}

Nanos simulatedAfterHalving(ScriptedJob job, Halved halved)
{
    if (halved == Halved::Host)
        return simulatedStepOf(withEffect(job, {.host = 0.5}));
    for (ScriptCall& call : job.ranks.front())
        call.isPlanted = (call.kind == CallKind::Collective) == (halved == Halved::Collectives);
    return simulatedStepOf(withEffect(job, {.ops = 0.5}));
}

} // namespace

TEST_CASE("a replay with no change gives the recorded window, and its path fills that window", "[model]")
{
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        const ScriptedJob job = randomScriptedJob(seed);
        const Replay replay(figuresOfJob(job));
        REQUIRE(replay.refusal() == Message());
        const TimeRange window = replay.window().range;
        CHECK(replay.stepCount() == 3);
        CHECK(replay.stepWith(replay.recordedWeights()) == window.length() / 3);
        CHECK(replay.stepOfThisRankAlone(replay.recordedWeights()) == window.length() / 3);
        CHECK(shareOf(window.length() / 3, simulatedStepOf(job)) == Approx(1).margin(0.01));

        const CriticalPath& path = replay.path();
        CHECK(std::reduce(path.parts.begin(), path.parts.end()) == window.length());
        REQUIRE_FALSE(path.pieces.empty());
        CHECK(TimeRange{path.pieces.front().range.start, path.pieces.back().range.end} == window);
        const auto leaveGap = [](const PathPiece& one, const PathPiece& next) {
            return one.range.end != next.range.start;
        };
        CHECK(std::ranges::adjacent_find(path.pieces, leaveGap) == path.pieces.end());
        // The simulator has no cause of delay that the files do not show.
        CHECK(path[PathPart::Unexplained] + path[PathPart::SilentHost] == 0);
    }
}

TEST_CASE("shorter weights never lengthen a replay", "[model]")
{
    std::mt19937 random(27);
    for (std::uint32_t seed = 20; seed < 30; ++seed) {
        CAPTURE(seed);
        const Replay replay(figuresOfJob(randomScriptedJob(seed)));
        REQUIRE(replay.refusal() == Message());
        Weights weights = replay.recordedWeights();
        Nanos before = replay.stepWith(weights);
        for (int round = 0; round < 20; ++round) {
            for (Nanos& weight : weights) {
                if (weight > 0 && random() % 8 == 0)
                    weight = static_cast<Nanos>(random() % weight);
            }
            const Nanos after = replay.stepWith(weights);
            CHECK(after <= before);
            CHECK(replay.stepOfThisRankAlone(weights) >= after);
            before = after;
        }
    }
}

TEST_CASE("halving the ops, the host or the collectives in a replay gives the step of a second simulation",
          "[model][bulk]")
{
    std::vector<double> errors;
    Lines misses;
    for (std::uint32_t seed = 100; seed < 200; ++seed) {
        const ScriptedJob job = randomScriptedJob(seed);
        const FiguresPtr figures = figuresOfJob(job);
        const Replay replay(figures);
        CAPTURE(seed);
        REQUIRE(replay.refusal() == Message());
        for (const Halved halved : {Halved::Ops, Halved::Host, Halved::Collectives}) {
            errors.push_back(
                shareOf(replayedAfterHalving(replay, *figures, halved), simulatedAfterHalving(job, halved)) -
                1);
            if (std::abs(errors.back()) > 0.01)
                misses.push_back(fmt::format("seed {}, change {}: {:+.1f} %", seed, static_cast<int>(halved),
                                             errors.back() * 100));
        }
    }
    const auto within = [&](double most) {
        return std::ranges::count_if(errors, [most](double error) { return std::abs(error) <= most; });
    };
    const auto [least, most] = std::ranges::minmax(errors);
    std::cout << fmt::format(
        "Of {} replays, {} are within 1 % and {} within 5 %; the errors go from {:+.1f} % to "
        "{:+.1f} %.\n",
        errors.size(), within(0.01), within(0.05), least * 100, most * 100);
    INFO(fmt::format("{}", fmt::join(misses, "\n")));
    CHECK(within(0.01) * 100 >= std::ssize(errors) * 85);
    CHECK(within(0.05) * 100 >= std::ssize(errors) * 95);
}

} // namespace npuscope::test
