#include "findings/rule.h"
#include "memory/growth.h"

namespace npuscope {

namespace {

Outcome judgeGrowth(const MemorySource& source)
{
    const MemoryGrowth growth = findGrowth(source);
    if (!growth.grows())
        return Outcome::fineIf(growth.isChecked);
    Finding finding{.title = describe(growth), .topic = Topic::Memory};
    if (growth.owners.empty()) {
        finding.evidence.emplace_back("growth.no-owner");
        finding.see("no-owner");
        return finding;
    }
    finding.severity = isLargeGrowth(growth, source) ? Severity::Medium : Severity::Low;
    if (growth.steps > 0)
        finding.evidence.emplace_back("finding.sentence",
                                      describe(MemoryGrowth{true, {}, growth.steps, growth.bytesPerStep}));
    else
        finding.evidence.emplace_back("growth.in-snapshot");
    for (const GrowingOwner& owner : firstOf(growth.owners).subspan(1))
        finding.evidence.emplace_back("finding.sentence", describe(MemoryGrowth{.owners = {owner}}));
    finding.see("owner") = {Message("finding.sentence", finding.title), titleOf(growth.owners.front().name)};
    return finding;
}

Outcome growthOnDevice(const OpEvidence& evidence)
{
    const DeviceFigures& figures = evidence.window.figures();
    return hasMemoryCurve(figures) ? judgeGrowth(MemorySource(figures)) : Outcome::notChecked();
}

/// A snapshot has the longer history and the true lines, so it comes before the profile.
Outcome memoryGrowth(const Evidence& evidence)
{
    bool checked = evidence.ofOps.checked;
    for (const MemorySource& source : sourcesOfSnapshots(evidence.run.attachments)) {
        Outcome outcome = judgeGrowth(source);
        if (outcome.finding)
            return outcome;
        checked = checked || outcome.checked;
    }
    return evidence.ofOps.finding ? evidence.ofOps : Outcome::fineIf(checked);
}

} // namespace

extern const Rule memoryGrowthRule{.id = "memory-growth", .checkOps = growthOnDevice, .checkRun = memoryGrowth};

} // namespace npuscope
