#include "base/statistics.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

Outcome belowTarget(const Evidence& evidence)
{
    const RunOptions& options = evidence.run.options;
    const std::optional<StepSeries> series = evidence.steps();
    if (!series || !options.target || *series->times.typical <= *options.target)
        return Outcome::fineIf(series && options.target);
    const Nanos step = *series->times.typical;
    const auto exactly = [](Nanos time) {
        return joined(" ", {asDecimal(static_cast<double>(time) / 1e6, 3), asText("ms")});
    };
    Finding finding{.title = Message("target.title", exactly(step), exactly(*options.target),
                                     asShare(shareOf(step - *options.target, *options.target), 0)),
                    .cost = step - *options.target,
                    .topic = Topic::Steps};
    const auto rate = [&](Nanos time) { return asDecimal(samplesPerSecond(*options.batchSize, time), 1); };
    if (options.batchSize)
        finding.evidence.emplace_back("target.throughput", rate(step), rate(*options.target),
                                      asCount(*options.batchSize));
    if (evidence.rank)
        finding.see("profile");
    if (&series->steps == &evidence.logFigures.steps) {
        for (const Message& assumption : evidence.logFigures.assumptions)
            finding.evidence.push_back(assumption);
    }
    addRowSizeSuspect(finding, evidence);
    return finding;
}

} // namespace

extern const Rule belowTargetRule{.id = "below-target", .checkRun = belowTarget};

} // namespace npuscope
