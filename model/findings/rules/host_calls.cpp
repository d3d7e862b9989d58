#include "base/statistics.h"
#include "base/unicode.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

/// A trace of the host alone can still tell where the host's time goes.
Outcome largestHostCalls(const Evidence& evidence)
{
    const CaptureSummary& capture = *evidence.run.captures.front();
    if (evidence.rank || capture.hostCalls.empty())
        return Outcome::fine();
    const auto shareOfHost = [&](const StepCost& call) {
        return asShare(shareOf(call.time, capture.hostTime), 0);
    };
    const StepCost& largest = capture.hostCalls.front();
    Finding finding{.title = Message("host-calls.title", shareOfHost(largest), elided(largest.name, 90))};
    for (const StepCost& call : capture.hostCalls)
        finding.evidence.emplace_back("host-calls.call", elided(call.name, 90), asDuration(call.time),
                                      shareOfHost(call));
    finding.evidence.emplace_back("host-calls.no-device");
    return finding;
}

} // namespace

extern const Rule hostCallsRule{.id = "host-calls", .checkRun = largestHostCalls, .isOfWholeRun = true};

} // namespace npuscope
