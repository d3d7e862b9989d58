#include "ascend/common/device_info.h"
#include "base/statistics.h"
#include "findings/pipeline_model.h"
#include "support/catch.h"
#include "support/simulated_job.h"
#include "support/whole_run.h"

#include <fmt/format.h>

#include <iostream>
#include <numeric>
#include <optional>
#include <random>

namespace npuscope::test {

namespace {

/// Three steps of a 1F1B schedule with one rank in each stage. As in Megatron, a step ends with an all-reduce
/// of all ranks, in which the later stages wait for the first.
class OneForwardOneBackward {
public:
    /// `times` has each stage's time for one micro-batch, of which a third is the forward pass.
    OneForwardOneBackward(const std::vector<Nanos>& times, int batches)
        : m_times(times), m_batches(batches), m_stages(static_cast<int>(times.size())), m_ranks(times.size()),
          m_now(times.size())
    {
        std::vector<int> members(times.size());
        std::iota(members.begin(), members.end(), 0);
        for (SimulatedRank& rank : m_ranks)
            rank.groups = {std::make_shared<SimulatedGroup>(SimulatedGroup{"all", "default_group", members}),
                           std::make_shared<SimulatedGroup>(SimulatedGroup{"stages", "pp", members})};
        for (m_step = 1; m_step <= steps; ++m_step)
            runStep();
    }

    Nanos step() const { return m_now.front() / steps; }

    WholeRun run() const
    {
        std::vector<CapturePtr> captures;
        captures.reserve(m_ranks.size());
        for (const SimulatedRank& rank : m_ranks)
            captures.push_back(captureOfSimulated(rank, static_cast<int>(captures.size())));
        return runOfCaptures(captures);
    }

private:
    static constexpr int steps = 3;
    static constexpr Nanos transit = 20'000;

    /// When each pass of a stage ended, by micro-batch.
    struct Passes {
        std::vector<Nanos> forward;
        std::vector<Nanos> backward;
    };

    void addCollective(int stage, const std::string& type, std::size_t group, Nanos ready)
    {
        SimulatedRank& rank = m_ranks[stage];
        const TimeRange range{m_now[stage], std::max(m_now[stage], ready) + transit};
        const std::string name = fmt::format("{}_{:03}_{}_1", type, hashOfGroup(rank.groups[group]->id) % 1000,
                                             group == 0 ? m_step : std::ssize(rank.ops));
        rank.ops.push_back({m_step, name, type, range, group, 1 << 20, transit, transit});
        m_now[stage] = range.end;
    }

    /// Runs the stage's next pass, if its input is there.
    void tryNextPass(std::vector<Passes>& passes, int stage)
    {
        Passes& own = passes[stage];
        const bool isForward = std::ssize(own.forward) < m_batches &&
                               std::ssize(own.forward) - std::ssize(own.backward) < m_stages - stage;
        std::vector<Nanos>& done = isForward ? own.forward : own.backward;
        if (std::ssize(done) == m_batches)
            return;
        if (const int source = isForward ? stage - 1 : stage + 1; source >= 0 && source < m_stages) {
            const std::vector<Nanos>& sent = isForward ? passes[source].forward : passes[source].backward;
            if (sent.size() <= done.size())
                return;
            addCollective(stage, "hcom_receive_", 1, sent[done.size()]);
        }
        const TimeRange range{m_now[stage], m_now[stage] + m_times[stage] * (isForward ? 1 : 2) / 3};
        m_ranks[stage].ops.push_back({m_step, "MatMulV2", "MatMulV2", range});
        m_now[stage] = range.end;
        done.push_back(range.end);
    }

    void runStep()
    {
        std::vector<Passes> passes(m_stages);
        while (std::ssize(passes.front().backward) < m_batches) {
            for (int stage = 0; stage < m_stages; ++stage)
                tryNextPass(passes, stage);
        }
        const Nanos lastArrival = std::ranges::max(m_now);
        for (int stage = 0; stage < m_stages; ++stage)
            addCollective(stage, "hcom_allReduce_", 0, lastArrival);
    }

    std::vector<Nanos> m_times;
    int m_batches;
    int m_stages;
    std::vector<SimulatedRank> m_ranks;
    std::vector<Nanos> m_now;
    int m_step = 0;
};

} // namespace

TEST_CASE("the model of a pipeline gives the step of a simulated 1F1B schedule after a stage gets faster",
          "[model]")
{
    std::mt19937 random(27);
    std::vector<double> errors;
    Lines misses;
    for (int trial = 0; trial < 40; ++trial) {
        const int stages = 2 + static_cast<int>(random() % 3);
        const int batches = stages * (1 + static_cast<int>(random() % 4));
        std::vector<Nanos> times(stages);
        for (Nanos& time : times)
            time = static_cast<Nanos>(9000 + random() % 1000) * 1000;
        const std::size_t heavy = random() % stages;
        times[heavy] = static_cast<Nanos>(12'000 + random() % 6000) * 1000;
        CAPTURE(times, batches);
        const OneForwardOneBackward recorded(times, batches);
        const WholeRun run = recorded.run();
        const std::optional<PipelineModel> model =
            PipelineModel::of(analyseCluster(run, run.ranks), recorded.step());
        REQUIRE(model);
        for (int stage = 0; stage < stages; ++stage)
            CHECK(shareOf(model->stageTimes().at(stage), times[stage] * batches) == Approx(1).margin(0.01));

        for (const std::size_t faster : {heavy, (heavy + 1) % stages}) {
            std::vector<Nanos> ofBatch = times;
            std::vector<Nanos> ofStep = model->stageTimes();
            ofBatch[faster] -= times[faster] / 4;
            ofStep[faster] -= times[faster] / 4 * batches;
            errors.push_back(shareOf(recorded.step() - model->gainWith(ofStep),
                                     OneForwardOneBackward(ofBatch, batches).step()) -
                             1);
            if (std::abs(errors.back()) > 0.02)
                misses.push_back(fmt::format("{} batches of {}, stage {} faster: {:+.1f} %", batches,
                                             fmt::join(times, " "), faster, errors.back() * 100));
        }
    }
    const auto [least, most] = std::ranges::minmax(errors);
    std::cout << fmt::format(
        "Of {} pipeline estimates, {} are within 2 %; the errors go from {:+.1f} % to {:+.1f} %.\n",
        errors.size(), errors.size() - misses.size(), least * 100, most * 100);
    INFO(fmt::format("{}", fmt::join(misses, "\n")));
    CHECK(misses.empty());
}

TEST_CASE("the plan moves layers from a heavy stage, and estimates the step by the schedule", "[model]")
{
    constexpr Nanos light = 10'000'000;
    const std::size_t heavy = GENERATE(0, 1);
    std::vector<Nanos> times{light, light};
    times[heavy] = 2 * light;
    const Diagnosis diagnosis = OneForwardOneBackward(times, 8).run().findings();
    CHECK(diagnosis.limitingRank == heavy);
    REQUIRE_FALSE(diagnosis.plan.entries.empty());
    const PlanEntry& first = diagnosis.plan.entries.front();
    CHECK(first.remedyId == "move-layers");
    CHECK(first.method == Method::Pipeline);
    // The remedy takes away half of the difference.
    times[heavy] -= light / 4;
    times[1 - heavy] += light / 4;
    CHECK(shareOf(first.stepAfter, OneForwardOneBackward(times, 8).step()) == Approx(1).margin(0.02));
}

TEST_CASE("one open stage is no model of a pipeline", "[model]")
{
    const OneForwardOneBackward recorded({10'000'000, 20'000'000}, 4);
    const WholeRun run = recorded.run();
    CHECK_FALSE(PipelineModel::of(analyseCluster(run, std::span(run.ranks).first(1)), recorded.step()));
}

} // namespace npuscope::test
