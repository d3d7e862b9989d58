#include "base/strings.h"
#include "findings/knowledge.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

Outcome fusionOff(const Evidence& evidence)
{
    const std::optional<FusionSwitches>& switches = evidence.run.attachments.side.switches;
    if (!switches || switches->graphAll != "off")
        return Outcome::fineIf(switches.has_value());
    std::vector<std::string> passes;
    std::vector<std::string> types;
    for (const auto& [pass, type] : passesAgainstFallback()) {
        if (!switches->allows(pass)) {
            passes.push_back(pass);
            types.push_back(type);
        }
    }
    Finding finding{.title = Message("fusion-off.title", std::string(fileNameIn(switches->path))),
                    .severity = passes.empty() || evidence.rank ? Severity::Low : Severity::Medium};
    if (!passes.empty()) {
        finding.evidence.emplace_back("fusion-off.passes", listOf(passes), listOf(types));
        finding.see("fusion-pass") = signOfPasses(passes);
    }
    if (!evidence.rank)
        finding.evidence.emplace_back("fusion-off.no-profile");
    if (passes.empty())
        finding.advice.emplace_back("fusion-off.try");
    return finding;
}

} // namespace

extern const Rule fusionOffRule{
    .id = "fusion-off", .checkRun = fusionOff, .isOfWholeRun = true, .needsCauses = false};

} // namespace npuscope
