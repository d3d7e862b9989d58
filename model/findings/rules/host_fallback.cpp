#include "base/text_values.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

/// What the ops that the log names cost. The title is left to `hostFallback`.
Outcome costOfHostOps(const OpEvidence& evidence)
{
    const std::vector<std::string>& names = evidence.context.hostFallbackOps;
    if (names.empty())
        return Outcome::notChecked();
    // The message names an overload, and the trace only the op before the dot.
    const Capture& capture = *evidence.window.device().capture;
    const std::vector<bool> isOnHost = valuesOfTexts(capture.strings, [&](std::string_view call) {
        return std::ranges::any_of(names, [&](const std::string& name) {
            return call == std::string_view(name).substr(0, name.find('.'));
        });
    });
    std::vector<TimeRange> spans;
    for (const SliceRef call : evidence.window.hostCalls(std::nullopt, [&](const SliceTable& slices, Row row) {
             return isOnHost[indexOf(slices.name[row])];
         }))
        spans.push_back(capture.rangeOf(call));
    std::ranges::sort(spans, {}, &TimeRange::start);
    if (spans.empty())
        return Outcome::notChecked();
    return evidence.costing(
        [&](const DeviceWindow& window) { return window.perStep(window.idleInside(spans)); },
        [&](const DeviceWindow&, Nanos) {
            return Finding{.range = std::ranges::max(spans, {}, &TimeRange::length),
                           .budgetLine = BudgetLine::IdleHost};
        });
}

Outcome hostFallback(const Evidence& evidence)
{
    const std::vector<const LogMessage*> messages = evidence.messages(MessageKind::HostFallback);
    std::vector<std::string> names = opsNamedIn(messages);
    Finding finding = evidence.ofOps.finding.value_or(Finding{.severity = Severity::Medium});
    for (const LogMessage* message : firstOf(messages, mostListed))
        finding.evidence.push_back(quote(*message));
    if (!messages.empty())
        finding.line = messages.front()->firstLine;

    // Side files alone explain nothing, since no run was measured.
    const std::optional<std::vector<HostNode>>& nodes = evidence.run.attachments.side.hostNodes;
    const bool usesNodes = nodes && (evidence.log || evidence.rank);
    if (usesNodes) {
        for (const HostNode& node : *nodes) {
            if (!node.unexpected || finding.evidence.size() >= mostListed)
                continue;
            finding.evidence.emplace_back("host.node", node.name, node.type);
            if (std::ranges::find(names, node.type) == names.end())
                names.push_back(node.type);
        }
    }
    if (names.empty())
        return Outcome::fineIf(usesNodes || (evidence.log && evidence.framework == Framework::PyTorch));
    finding.title = Message("host.title", listOf(names));
    return finding;
}

} // namespace

extern const Rule hostFallbackRule{.id = "host-fallback", .checkOps = costOfHostOps, .checkRun = hostFallback};

} // namespace npuscope
