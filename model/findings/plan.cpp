#include "findings/plan.h"

#include "base/parallel.h"
#include "findings/limit.h"
#include "findings/pipeline_model.h"

#include <cmath>

namespace npuscope {

namespace {

/// The step after some remedies.
struct PlanState {
    Nanos step = 0;
    /// The step that the estimator gives.
    Nanos estimated = 0;
    std::vector<Nanos> stageTimes{};
    /// What was gained so far by remedies for a rank that is behind the others.
    Nanos caughtUp = 0;
};

/// A remedy that has an effect.
struct PlanCandidate {
    Finding* finding = nullptr;
    Remedy* remedy = nullptr;
    Change change{};
    /// A wait for a late rank can be taken at its measured cost, where the ops give no estimate of it.
    bool goesByCost = false;
    /// How far its rank is behind the others, if that is what it mends. Once it has caught up, they set the
    /// pace.
    std::optional<Nanos> lag{};
    /// The stages of a pipeline that it shortens.
    std::vector<int> stages{};
    /// The state if it came next in the plan.
    PlanState after{};
};

/// No op, and nor the host as a whole, is sped up twice: two remedies for one thing do not multiply.
void leaveOutWhatIsChanged(Change& change, const Change& made)
{
    std::size_t hint = 0;
    std::erase_if(change.ops, [&](ScaledOp each) {
        hint = lowerBoundNear(made.ops, hint, each.op, &ScaledOp::op);
        return hint < made.ops.size() && made.ops[hint].op == each.op;
    });
    if (made.host != 1)
        change.host = 1;
}

class Planner {
public:
    Planner(Diagnosis& diagnosis, const PlanSubject& subject)
        : m_diagnosis(diagnosis), m_subject(subject), m_cluster(*diagnosis.cluster),
          m_rank(*m_cluster.ranks[subject.rank])
    {
        m_start.step = stepOfRank(m_rank);
        if (subject.figures) {
            const Estimating estimating(subject.figures, StepChoice::Typical);
            m_replay = estimating.replay;
            m_estimator = estimating.estimator;
        }
        if (m_rank.device.stage)
            m_pipeline = PipelineModel::of(m_cluster, m_start.step);
        if (m_pipeline)
            m_start.stageTimes = m_pipeline->stageTimes();
    }

    void plan(const Progress& progress)
    {
        Plan& plan = m_diagnosis.plan = {
            .rank = m_subject.rank, .step = m_start.step, .perStep = m_rank.isSplitByStep()};
        if (m_replay)
            plan.refusal = m_replay->refusal();
        const auto nameLimit = [this] {
            m_diagnosis.limit = findLimit(m_cluster, m_subject.rank, m_replay.get(), m_subject.figures.get());
        };
        runSideBySideIf(hasManyOps(), {[&] { estimateRemedies(progress); }, nameLimit});
    }

private:
    void estimateRemedies(const Progress& progress)
    {
        std::vector<PlanCandidate> candidates;
        const auto weighStep = [this] {
            if (m_estimator) {
                m_weights = m_estimator->recordedWeights();
                m_start.estimated = m_estimator->recordedStep();
            }
        };
        runSideBySideIf(hasManyOps(), {weighStep, [&] { candidates = findCandidates(); }});
        tryEach(candidates, m_start, progress);
        for (const PlanCandidate& candidate : candidates) {
            candidate.remedy->gain = m_start.step - candidate.after.step;
            candidate.finding->gain = std::max(candidate.finding->gain.value_or(0), *candidate.remedy->gain);
        }
        forEachInParallelIf(hasManyOps(), m_diagnosis.findings.size(), [this](std::size_t index) {
            Finding& finding = m_diagnosis.findings[index];
            const std::optional<Nanos> gain = finding.gain ? finding.gain : gainOfFreeOps(finding);
            // The typical step says nothing of the gain of a finding that lies in the slower steps.
            finding.gainsLittle = gain && !finding.meanTime && shareOf(*gain, m_start.step) < leastClearGain;
        });
        chooseEntries(std::move(candidates), progress);
    }

    bool hasManyOps() const
    {
        return m_estimator && m_estimator->rows().second - m_estimator->rows().first > 200;
    }

    /// Takes the remedy that gains most, again and again, each after those before it.
    void chooseEntries(std::vector<PlanCandidate> candidates, const Progress& progress)
    {
        constexpr std::size_t mostEntries = 5;
        std::vector<PlanEntry>& entries = m_diagnosis.plan.entries;
        std::erase_if(candidates,
                      [](const PlanCandidate& each) { return each.remedy->sideEffect == SideEffect::Batch; });
        for (Nanos step = m_start.step; !candidates.empty();) {
            const PlanCandidate chosen = std::move(*std::ranges::min_element(
                candidates, {}, [](const PlanCandidate& each) { return each.after.step; }));
            if (shareOf(step - chosen.after.step, step) < leastClearGain)
                return;
            entries.push_back({chosen.finding->id, chosen.remedy->id, step - chosen.after.step,
                               chosen.after.step, methodOf(chosen)});
            if (entries.size() == mostEntries)
                return;
            step = chosen.after.step;
            // Two findings may lead to one remedy.
            std::erase_if(candidates,
                          [&](const PlanCandidate& each) { return each.remedy->id == chosen.remedy->id; });
            if (!chosen.goesByCost && !chosen.remedy->effect->balance) {
                m_estimator->apply(chosen.change, m_weights);
                for (PlanCandidate& candidate : candidates)
                    leaveOutWhatIsChanged(candidate.change, chosen.change);
            }
            tryEach(candidates, chosen.after, progress);
        }
    }

    /// Sets the state that each candidate would lead to from `state`, whose weights are `m_weights`.
    void tryEach(std::span<PlanCandidate> candidates, const PlanState& state, const Progress& progress) const
    {
        forEachInParallelIf(hasManyOps(), candidates.size(), [&](std::size_t index) {
            progress.stopIfCancelled();
            candidates[index].after = stateAfter(state, candidates[index]);
        });
    }

    /// The most that a finding on compute could gain by faster ops.
    std::optional<Nanos> gainOfFreeOps(const Finding& finding) const
    {
        const Finding* whole = m_subject.wholeFinding(finding.id);
        if (!m_replay || !m_estimator || !whole || whole->ops.empty() || finding.device != m_subject.rank ||
            !finding.budgetLine || partOf(*finding.budgetLine) > Part::AiCpu)
            return std::nullopt;
        const Change change{scaledOps(*m_estimator, whole->ops, 0)};
        return inTypicalStep(m_start.estimated - m_estimator->stepAfter(change, m_weights));
    }

    /// The estimator's steps may be a little longer or shorter than the typical one.
    Nanos inTypicalStep(Nanos gain) const
    {
        return std::llround(shareOf(gain, m_start.estimated) * static_cast<double>(m_start.step));
    }

    Method methodOf(const PlanCandidate& candidate) const
    {
        if (m_pipeline)
            return Method::Pipeline;
        return candidate.goesByCost ? Method::Sum : m_estimator->method();
    }

    Change changeOf(const Finding& finding, const Remedy& remedy) const
    {
        const Effect& effect = *remedy.effect;
        if (effect.waits && finding.device == m_subject.rank)
            return {scaledWaits(*m_subject.figures->device.device, *effect.waits,
                                m_cluster.transits[m_subject.rank])};
        Change change{.workForOps = effect.theirCalls.value_or(1),
                      .workInCalls = effect.calls.value_or(1),
                      .dropsWaitsInCalls = effect.dropsSyncs,
                      .host = effect.host.value_or(1),
                      .loader = effect.loader.value_or(1)};
        const Finding* whole = m_subject.wholeFinding(finding.id);
        if (!whole)
            return change;
        const auto sign = whole->seen.find(remedy.sign);
        const bool hasOwnOps = sign != whole->seen.end() && !sign->second.ops.empty();
        if (effect.ops || effect.theirCalls)
            change.ops =
                scaledOps(*m_estimator, hasOwnOps ? sign->second.ops : whole->ops, effect.ops.value_or(1));
        if (sign != whole->seen.end() && (effect.calls || effect.dropsSyncs))
            change.calls = sign->second.calls;
        return change;
    }

    bool canEstimate(const PlanCandidate& candidate) const
    {
        const Effect& effect = *candidate.remedy->effect;
        const Change& change = candidate.change;
        if (effect.balance)
            return m_pipeline.has_value();
        if (effect.waits)
            return candidate.finding->cost.has_value();
        if (!m_estimator || candidate.finding->device != m_subject.rank)
            return false;
        // A sum knows nothing of the host, but for the time in the loader.
        const bool seesHost = m_estimator->method() == Method::Replay;
        return (effect.ops && !change.ops.empty()) || (effect.loader && m_rank.budget) ||
               (seesHost && (effect.host || !change.calls.empty() || !change.ops.empty()));
    }

    bool firedOnAllRanks(const Finding& finding) const
    {
        for (std::size_t rank = 0; rank < m_cluster.ranks.size(); ++rank) {
            if (!m_subject.firedOn(finding.id, rank))
                return false;
        }
        return true;
    }

    /// The cost of the wait for a rank that this finding explains, or that it is itself. A fault that every
    /// rank has is mended on all of them, so no wait limits its gain.
    std::optional<Nanos> costOfWaitFor(const Finding& finding) const
    {
        if (finding.topic != Topic::Ranks && firedOnAllRanks(finding))
            return std::nullopt;
        for (const Finding& wait : m_diagnosis.findings) {
            if ((wait.id == "late-rank" || wait.id == "slow-rank") &&
                (&wait == &finding || std::ranges::count(wait.explainedBy, finding.id) > 0))
                return wait.cost;
        }
        return std::nullopt;
    }

    std::vector<PlanCandidate> findCandidates() const
    {
        std::vector<PlanCandidate> candidates;
        for (Finding& finding : m_diagnosis.findings) {
            for (Remedy& remedy : finding.remedies) {
                if (!remedy.effect)
                    continue;
                PlanCandidate candidate{&finding, &remedy, m_estimator ? changeOf(finding, remedy) : Change()};
                candidate.goesByCost = remedy.effect->waits && candidate.change.ops.empty();
                candidate.lag = costOfWaitFor(finding);
                for (std::size_t rank = 0; m_pipeline && rank < m_cluster.ranks.size(); ++rank) {
                    const std::optional<int> stage = m_cluster.ranks[rank]->device.stage;
                    if (stage && *stage >= 0 && *stage < std::ssize(m_start.stageTimes) &&
                        std::ranges::count(candidate.stages, *stage) == 0 &&
                        (rank == finding.device || m_subject.firedOn(finding.id, rank)))
                        candidate.stages.push_back(*stage);
                }
                if (canEstimate(candidate))
                    candidates.push_back(std::move(candidate));
            }
        }
        return candidates;
    }

    /// Moves the estimate of `state` on, and returns what the rank's typical step gains by itself.
    Nanos applyToRank(PlanState& state, const PlanCandidate& candidate) const
    {
        if (candidate.goesByCost)
            return *candidate.finding->cost;
        const Nanos before =
            std::exchange(state.estimated, m_estimator->stepAfter(candidate.change, m_weights));
        return inTypicalStep(before - state.estimated);
    }

    PlanState stateAfter(PlanState state, const PlanCandidate& candidate) const
    {
        Nanos gain = 0;
        if (const std::optional<double> balance = candidate.remedy->effect->balance) {
            const auto [lightest, heaviest] = std::ranges::minmax_element(state.stageTimes);
            const Nanos moved = std::llround(static_cast<double>(*heaviest - *lightest) * *balance / 2);
            *heaviest -= moved;
            *lightest += moved;
        } else {
            gain = applyToRank(state, candidate);
            if (candidate.lag) {
                gain = std::min(gain, std::max<Nanos>(0, *candidate.lag - state.caughtUp));
                state.caughtUp += gain;
            }
        }
        for (const int stage : candidate.stages)
            state.stageTimes[stage] = std::max<Nanos>(0, state.stageTimes[stage] - gain);
        const Nanos step =
            m_pipeline ? m_start.step - m_pipeline->gainWith(state.stageTimes) : state.step - gain;
        state.step = std::min(state.step, std::max<Nanos>(step, 1));
        return state;
    }

    Diagnosis& m_diagnosis;
    const PlanSubject& m_subject;
    const Cluster& m_cluster;
    const RankSummary& m_rank;
    std::shared_ptr<const Replay> m_replay;
    std::shared_ptr<const Estimator> m_estimator;
    std::optional<PipelineModel> m_pipeline;
    PlanState m_start;
    /// The weights after the entries of the plan so far.
    Weights m_weights;
};

} // namespace

Nanos stepOfRank(const RankSummary& rank)
{
    return rank.split ? rank.split->total() : rank.total.time;
}

void makePlan(Diagnosis& diagnosis, const PlanSubject& subject, const Progress& progress)
{
    Planner(diagnosis, subject).plan(progress);
}

} // namespace npuscope
