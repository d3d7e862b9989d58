#include "base/statistics.h"
#include "findings/rule.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

bool isLongWait(Nanos wait, Nanos typicalStep)
{
    return static_cast<double>(wait) > threshold("input-bound.wait_ns") &&
           shareOf(wait, typicalStep) >= threshold("input-bound.share");
}

std::optional<Nanos> meanLoggedWait(const LogFigures& log)
{
    Tally waits;
    for (const std::size_t step : log.times.steady) {
        if (const std::optional<Nanos> wait = log.samples[step].dataWait)
            waits.add(*wait);
    }
    return waits.count > 0 ? std::optional(waits.time / waits.count) : std::nullopt;
}

Message titleOfWait(Nanos wait, Nanos step, bool perStep)
{
    return Message(perStep ? "input.title" : "input.title-of-capture", asDuration(wait),
                   asShare(shareOf(wait, step), 0));
}

Outcome inputWaitInOps(const OpEvidence& evidence)
{
    const DeviceWindow& window = evidence.window;
    if (!evidence.timeline())
        return Outcome::notChecked();
    const std::vector<Row> fetches =
        window.select([&](Row row) { return window.figures().activity.partOf(row) == Part::Input; });
    const std::vector<TimeRange> loads = window.hostSpans(SliceRole::Loader);
    const auto onHost = [&](const DeviceWindow& some) { return some.budget()[BudgetLine::IdleInput]; };
    const bool isOnDevice = window.parts()[Part::Input] >= onHost(window);
    const auto waitIn = [&](const DeviceWindow& some) {
        return isOnDevice ? some.parts()[Part::Input] : onHost(some);
    };
    if (!evidence.isLarge(isOnDevice ? BudgetLine::Input : BudgetLine::IdleInput))
        return Outcome::fineIf(!fetches.empty() || !loads.empty());
    return evidence.costing(waitIn, [&](const DeviceWindow& some, Nanos wait) {
        Finding finding{.title = titleOfWait(wait, some.parts().total(), some.figures().perStep),
                        .evidence = {Message(isOnDevice ? "input.get-next" : "input.loader")},
                        .budgetLine = isOnDevice ? BudgetLine::Input : BudgetLine::IdleInput};
        if (isOnDevice) {
            finding.ops = fetches;
            finding.see("fetch-on-device").because = Message("finding.sentence", finding.title);
        } else {
            finding.see("loader").because = Message("finding.sentence", finding.title);
            finding.range =
                std::ranges::max(loads, {}, [&](TimeRange load) { return window.time().within(load); });
        }
        return finding;
    });
}

Outcome inputWaitInLog(const LogFigures& log)
{
    const std::optional<Nanos> wait = meanLoggedWait(log);
    if (!wait || !isLongWait(*wait, *log.times.typical))
        return Outcome::fineIf(wait.has_value());
    return Finding{.title = titleOfWait(*wait, *log.times.typical, true),
                   .evidence = {Message("input.logged")},
                   .cost = wait,
                   .topic = Topic::Steps};
}

Outcome inputBound(const Evidence& evidence)
{
    // A profile that shows no wait outweighs a log, whose wait may be hidden behind compute.
    Outcome outcome = evidence.ofOps.checked ? evidence.ofOps : inputWaitInLog(evidence.logFigures);
    if (outcome.finding)
        addRowSizeSuspect(*outcome.finding, evidence);
    return outcome;
}

} // namespace

extern const Rule inputBoundRule{.id = "input-bound", .checkOps = inputWaitInOps, .checkRun = inputBound};

} // namespace npuscope
