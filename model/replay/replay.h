#pragma once

#include "replay/critical_path.h"
#include "replay/estimator.h"

namespace npuscope {

/// Some recorded steps as a graph of dependencies, which is run again with other weights.
class Replay : public Estimator {
public:
    /// Whether the capture has the launches that a replay needs, and few enough ops in a step.
    static bool isPossible(const DeviceFigures& figures);

    /// Call it only if `isPossible`.
    explicit Replay(FiguresPtr figures, StepChoice choice = StepChoice::Steady);

    const ReplayWindow& window() const { return m_window; }
    const HostThreads& threads() const { return m_threads; }
    /// The path has no pieces if the recorded order contradicts itself.
    const CriticalPath& path() const { return m_path; }
    /// Why the capture cannot carry an estimate. It is empty if it can, and only then may one be asked for.
    const Message& refusal() const { return m_refusal; }

    Method method() const override { return Method::Replay; }
    std::int64_t stepCount() const override { return m_window.stepCount; }
    std::pair<Row, Row> rows() const override { return m_rows; }
    Weights recordedWeights() const override;
    void apply(const Change& change, Weights& weights) const override;
    /// Collectives keep their lengths, which assumes that every rank gets the change.
    Nanos stepWith(const Weights& weights) const override { return stepWith(weights, false); }
    /// Collectives end no earlier than they did, which assumes that no other rank gets the change.
    Nanos stepOfThisRankAlone(const Weights& weights) const { return stepWith(weights, true); }
    bool hasCollectives() const { return !m_collectiveEnds.empty(); }

private:
    void findEndPoints();
    /// The point at which the window ends, if the points come at `times`.
    Point lastPoint(std::span<const Nanos> times) const;
    /// The main thread's work for the window's steps.
    Nanos mainWork(const Weights& weights) const;
    Nanos stepWith(const Weights& weights, bool othersKeepPace) const;
    /// For each thread, the time inside these calls and inside the dequeues of what they enqueued.
    std::vector<Coverage> timeInside(std::span<const SliceRef> calls) const;
    /// The host's calls that work only for the changed ops.
    std::vector<SliceRef> callsFor(std::span<const ScaledOp> changed) const;

    FiguresPtr m_figures;
    ReplayWindow m_window;
    HostThreads m_threads;
    DeviceTasks m_tasks;
    StepGraph m_graph;
    CriticalPath m_path;
    Message m_refusal;
    std::pair<Row, Row> m_rows;
    /// Where the host had launched all of the window.
    Point m_launched = 0;
    /// The ends of the window's ops, and the starts of the ops of later steps.
    std::vector<Point> m_ownEnds;
    std::vector<Point> m_laterStarts;
    std::vector<Point> m_collectiveEnds;
    /// For each op from the first of `m_rows`, the index of its dependency plus one.
    std::vector<Row> m_dependencyOfOp;
    /// By how much the main thread's recorded work exceeds the window.
    Nanos m_hostLead = 0;
    /// What the recorded window has after its last point.
    Nanos m_tail = 0;
};

/// The best way to estimate that a capture allows.
struct Estimating {
    explicit Estimating(const FiguresPtr& figures, StepChoice choice = StepChoice::Steady);

    /// It is null unless `Replay::isPossible`. A replay that refuses still has its path.
    std::shared_ptr<const Replay> replay;
    /// It is null if the replay refuses, or if the device has no ops to sum.
    std::shared_ptr<const Estimator> estimator;
};

} // namespace npuscope
