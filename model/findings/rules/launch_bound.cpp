#include "base/statistics.h"
#include "device/idle_pieces.h"
#include "findings/rule.h"
#include "replay/replay_window.h"

namespace npuscope {

namespace {

TimeRange longestLaunchGapIn(const DeviceWindow& window)
{
    TimeRange longest;
    forEachIdlePiece(window.figures(), window.time(), IdleDetail::LinesOnly, [&](const IdlePiece& piece) {
        if (piece.line == BudgetLine::IdleLaunch && piece.range.length() > longest.length())
            longest = piece.range;
    });
    return longest;
}

/// The ops that the optimizer's step launched.
std::vector<Row> opsOfOptimizer(const DeviceWindow& window)
{
    if (!window.figures().host.has(SliceRole::Optimizer))
        return {};
    const Coverage stepping(window.hostSpans(SliceRole::Optimizer));
    return window.select([&](Row row) {
        const Nanos launched = launchTimeOfOp(window.device(), row);
        return window.ops().launch[row] && stepping.within({launched, launched + 1}) > 0;
    });
}

/// Adds what the remedies go by, as found in all steady steps.
void addLaunchSigns(Finding& finding, const DeviceWindow& steady)
{
    constexpr std::size_t fewestOptimizerOps = 50;
    addHostWaits(finding, steady);
    if (const Nanos compiling = steady.uncovered(Coverage(steady.hostSpans(SliceRole::Compile)), {});
        compiling * 20 >= steady.length())
        finding.see("compiling") = {.because = Message("because.compiling", steady.describe(compiling)),
                                    .calls = steady.hostCalls(SliceRole::Compile)};
    if (std::vector<Row> ops = opsOfOptimizer(steady); ops.size() >= fewestOptimizerOps * steady.stepCount())
        finding.see("optimizer-ops") = {
            .because = Message("because.optimizer", steady.describeCalls(ops.size())), .ops = std::move(ops)};
}

Finding describeLaunches(const DeviceWindow& window, Nanos cost)
{
    const OpTable& ops = window.ops();
    std::vector<Nanos> durations(window.rows().size());
    std::ranges::transform(window.rows(), durations.begin(), [&](Row row) { return ops.duration[row]; });
    Finding finding{.title = Message(ops.launch.recorded() ? "launch.title" : "launch.unlinked",
                                     asShare(shareOf(cost, window.parts().total()), 0)),
                    .range = longestLaunchGapIn(window),
                    .topic = window.ops().launch.recorded() ? Topic::IdleCauses : Topic::None,
                    .budgetLine = BudgetLine::IdleLaunch};
    if (!durations.empty())
        finding.evidence.emplace_back("launch.ops", window.describeCalls(durations.size()),
                                      asDuration(medianOf(durations)));
    if (window.device().capture->recordsStacks.value_or(false) || ops.frameworkShapes.recorded())
        finding.evidence.emplace_back("launch.overhead");
    return finding;
}

Outcome launchBound(const OpEvidence& evidence)
{
    const DeviceWindow* steady = evidence.timeline();
    if (!steady)
        return Outcome::notChecked();
    if (!evidence.isLarge(BudgetLine::IdleLaunch))
        return Outcome::fine();
    Finding finding = evidence.costing(
        [](const DeviceWindow& window) { return window.budget()[BudgetLine::IdleLaunch]; }, describeLaunches);
    addLaunchSigns(finding, *steady);
    return finding;
}

} // namespace

extern const Rule launchBoundRule{.id = "launch-bound", .checkOps = launchBound};

} // namespace npuscope
