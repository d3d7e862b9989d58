#include "base/strings.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

Outcome precisionReduced(const Evidence& evidence)
{
    std::vector<const LogMessage*> messages = evidence.messages(MessageKind::PrecisionReduced);
    if (messages.empty())
        return Outcome::fineIf(evidence.log != nullptr);
    // A line that names no op is the total of those that do.
    if (std::ranges::any_of(messages, [](const LogMessage* message) { return !message->op.empty(); }))
        std::erase_if(messages,
                      [](const LogMessage* message) { return message->op.empty() && message->from.empty(); });
    const bool harmless = std::ranges::all_of(messages, [](const LogMessage* message) {
        return equalsNoCase(message->from, "int64") && equalsNoCase(message->to, "int32");
    });
    Finding finding{.title = Message(harmless ? "reduced.harmless" : "reduced.title"),
                    .severity = harmless ? Severity::Low : Severity::Medium,
                    .line = messages.front()->firstLine};
    for (const LogMessage* message : firstOf(messages, mostListed)) {
        if (message->op.empty())
            finding.evidence.push_back(quote(*message));
        else
            finding.evidence.push_back(countedMessage("reduced.op", static_cast<std::int64_t>(message->count),
                                                      message->op, message->from, message->to));
    }
    return finding;
}

} // namespace

extern const Rule precisionReducedRule{
    .id = "precision-reduced", .checkRun = precisionReduced, .isOfWholeRun = true, .needsCauses = false};

} // namespace npuscope
