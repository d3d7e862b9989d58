#include "findings/rule.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

Outcome generationBound(const Evidence& evidence)
{
    const std::optional<Nanos> step = evidence.logFigures.times.typical;
    const std::vector<StepPartSeries> parts =
        step ? findStepParts(evidence.log->samples->printed) : std::vector<StepPartSeries>();
    const auto generation = std::ranges::find(parts, "gen", &StepPartSeries::name);
    if (generation == parts.end())
        return Outcome::notChecked();
    const double share = shareOf(generation->median, step.value());
    if (share < threshold("generation-bound.share") || share > 1)
        return Outcome::fine();
    return Finding{
        .title = Message("generation.title", asShare(share, 0)),
        .evidence = {Message("generation.evidence", asDuration(generation->median), asDuration(*step))},
        .advice = {Message("generation.try")},
        .severity = Severity::Medium,
        .topic = Topic::Steps};
}

} // namespace

extern const Rule generationBoundRule{
    .id = "generation-bound", .checkRun = generationBound, .isOfWholeRun = true, .needsCauses = false};

} // namespace npuscope
