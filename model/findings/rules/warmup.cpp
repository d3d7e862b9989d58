#include "base/statistics.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

/// A process loads or compiles a kernel inside the call that first launches it.
Outcome firstCalls(const OpEvidence& evidence)
{
    constexpr Nanos shortestLoad = 1'000'000;
    constexpr std::size_t fewestKernels = 3;
    constexpr double leastShare = 0.25;
    const DeviceWindow& window = evidence.window;
    const OpTable& ops = window.ops();
    if (!ops.launch.recorded() || window.length() == 0)
        return Outcome::notChecked();
    const Capture& capture = *window.device().capture;
    // The idle time before an op that lies inside the calls that launched it.
    const auto waitOf = [&](Row row) {
        const Nanos idle = row == 0 ? ops.start[row] - window.time().pieces().front().start
                                    : window.figures().activity.busy().gapBefore(ops.start[row]);
        const TimeRange gap{ops.start[row] - idle, ops.start[row]};
        Nanos wait = 0;
        for (const SliceRef call : {ops.frameworkCall[row], ops.launch[row], ops.runtimeCall[row]}) {
            if (call)
                wait = std::max(wait, gap.overlapWith(capture.rangeOf(call)));
        }
        return wait;
    };
    tsl::robin_map<StringId, Row> firstOfKernel;
    for (Row row = 0, timed = ops.timedCount(); row < timed; ++row)
        firstOfKernel.try_emplace(ops.type[row], row);
    std::vector<Row> slow;
    for (const auto& [type, row] : firstOfKernel) {
        if (std::ranges::binary_search(window.rows(), row) && waitOf(row) >= shortestLoad)
            slow.push_back(row);
    }
    std::ranges::sort(slow, {}, [&](Row row) { return std::pair(-waitOf(row), row); });
    const auto sumOfWaits = [&](std::span<const Row> rows) {
        return std::accumulate(rows.begin(), rows.end(), Nanos{0},
                               [&](Nanos sum, Row row) { return sum + waitOf(row); });
    };
    const Nanos waited = sumOfWaits(slow);
    // One slow kernel could be any wait, unless the capture has next to no other and runs it again.
    const bool isTelling = slow.size() >= fewestKernels ||
                           (firstOfKernel.size() < fewestKernels && ops.size() > firstOfKernel.size());
    if (!isTelling || shareOf(waited, window.length()) < leastShare)
        return Outcome::fine();
    // Calls that are just as slow later on are no loading.
    const Nanos later = sumOfWaits(window.select([&](Row row) {
        return ops.isTimed(row) && firstOfKernel.at(ops.type[row]) != row && waitOf(row) >= shortestLoad;
    }));
    if (later * 2 > waited)
        return Outcome::fine();

    Finding finding{.title = Message("warmup.first-calls", asShare(shareOf(waited, window.length()), 0)),
                    .evidence = {countedMessage("warmup.first-calls-why", std::ssize(slow))},
                    .cost = window.perStep(waited),
                    .costIsPerStep = window.figures().perStep,
                    .ops = slow,
                    .budgetLine = BudgetLine::IdleHost};
    finding.see("first-calls").because = finding.evidence.front();
    for (const Row row : firstOf(slow))
        finding.evidence.emplace_back("warmup.first-call",
                                      DeviceWindow::shownName(window.device().text(ops.type[row])),
                                      asDuration(waitOf(row)));
    std::ranges::sort(finding.ops);
    return finding;
}

Outcome warmupSteps(const Evidence& evidence)
{
    constexpr std::size_t mostNamed = 3;
    if (evidence.ofOps.finding)
        return evidence.ofOps;
    const std::optional<StepSeries> series = evidence.steps();
    if (!series || series->times.warmup.empty())
        return Outcome::fineIf(evidence.ofOps.checked || (series && series->steps.size() > 1));
    const Nanos median = medianOfCopy(steadyDurations(*series));
    Nanos total = 0;
    std::vector<Message> times;
    for (const std::size_t step : series->times.warmup) {
        total += series->steps[step].duration;
        times.push_back(asDuration(series->steps[step].duration));
    }
    const std::int64_t count = std::ssize(times);
    Finding finding{
        .title = countedMessage("warmup.title", count,
                                times.size() <= mostNamed ? listOf(times)
                                                          : Message("warmup.in-all", asDuration(total))),
        .evidence = {Message("warmup.excess", asDuration(total - count * median), asDuration(median))},
        .topic = Topic::Steps};
    if (static_cast<double>(total - count * median) >= threshold("warmup.compiling_ns"))
        finding.see("long");
    return finding;
}

} // namespace

extern const Rule warmupRule{
    .id = "warmup", .checkOps = firstCalls, .checkRun = warmupSteps, .needsCauses = false};

} // namespace npuscope
