#include "findings/rule.h"
#include "logs/step_clock.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

Outcome stall(const Evidence& evidence)
{
    if (!evidence.log)
        return Outcome::notChecked();
    const std::vector<LogSample>& samples = evidence.logFigures.samples;
    if (const std::optional<LogMessage>& wait = evidence.log->finalWait;
        wait && evidence.logFigures.launches.back().ending != Ending::Finished &&
        (samples.empty() || samples.back().line < wait->firstLine))
        return Finding{.title = Message("stall.waiting", wait->count),
                       .evidence = {quote(*wait), Message("stall.no-cause")},
                       .advice = {Message("stall.look-at-workers")},
                       .severity = Severity::High,
                       .line = wait->firstLine};

    const PrintedSeries& printed = evidence.log->samples->printed;
    if (const std::optional<ServingSeries> serving = findServingSeries(printed);
        serving && serving->running && serving->promptTokens && !printed.isThinned) {
        const auto last = [](SeriesRef series) { return series.column->values.back(); };
        const std::uint64_t line = serving->running.kind->lines.back();
        if (last(serving->running) >= 1 && last(serving->generatedTokens) == 0 &&
            last(serving->promptTokens) == 0)
            return Finding{.title = Message("stall.frozen", asDecimal(last(serving->running), 0)),
                           .evidence = {Message("stall.frozen-report", line)},
                           .advice = {Message("stall.look-at-workers")},
                           .severity = Severity::High,
                           .line = line};
    }
    const std::optional<StepClock> clock = findStepClock(printed);
    if (!clock || !clock->countsSteps || clock->assumesSeconds)
        return Outcome::fine();
    const std::vector<LogStall> stalls =
        findStalls(printed, *clock,
                   std::llround(std::max(threshold("stall.least_ns"), threshold("stall.typical_steps") *
                                                                          static_cast<double>(clock->median))));
    if (stalls.empty())
        return Outcome::fine();
    const LogStall longest = std::ranges::max(stalls, {}, &LogStall::lost);
    Finding finding{.title = Message("stall.jump", asDuration(longest.lost), longest.fromLine, longest.toLine),
                    .evidence = {Message("stall.unexplained", asDuration(clock->median))},
                    .advice = {Message("stall.look-around")},
                    .severity = Severity::Medium,
                    .topic = Topic::Steps};
    Nanos lost = 0;
    for (const LogStall& each : stalls)
        lost = std::min(lost + each.lost, latestTime);
    if (stalls.size() > 1)
        finding.evidence.emplace_back("stall.others", stalls.size(), asDuration(lost));
    return finding;
}

} // namespace

extern const Rule stallRule{.id = "stall", .checkRun = stall, .isOfWholeRun = true, .needsCauses = false};

} // namespace npuscope
