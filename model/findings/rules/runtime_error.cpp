#include "base/unicode.h"
#include "findings/knowledge.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

Outcome runtimeError(const Evidence& evidence)
{
    if (!evidence.log || !evidence.log->failure)
        return Outcome::fineIf(evidence.log != nullptr);
    const LogFailure& failure = *evidence.log->failure;
    const bool wentOn =
        !evidence.logFigures.samples.empty() && evidence.logFigures.samples.back().line > failure.lastErrorLine;
    const std::vector<const LogMessage*> shortages = evidence.messages(MessageKind::OutOfMemory);
    const bool ranOut = !shortages.empty() && shortages.front()->firstLine == failure.line;
    Message cause = asText(failure.code.empty() ? elided(failure.text, 120) : failure.code);
    if (ranOut && failure.code.empty())
        cause = Message("failure.out-of-memory");
    if (!failure.tilingOp.empty())
        cause = Message("failure.tiling", cause, failure.tilingOp);
    Finding finding{.title = Message(wentOn ? "failure.went-on" : "failure.title", cause),
                    .severity = wentOn ? Severity::Medium : Severity::High,
                    .line = failure.line};
    finding.evidence.emplace_back("failure.first", failure.line, elided(failure.text, 300));
    if (!ranOut && (!failure.code.empty() || nameHas(NameTrait::RuntimeErrorText, failure.text)))
        finding.seen.insert("in-runtime");
    if (nameHas(NameTrait::KernelFaultText, failure.text))
        finding.seen.insert("in-kernel");
    const ErrorCodeNotes known = notesOnErrorCode(failure.code);
    if (!known.meaning.empty())
        finding.evidence.push_back(known.meaning);
    if (failure.claimsSuccess && !wentOn)
        finding.evidence.emplace_back("failure.exit-zero");
    if (!failure.tilingOp.empty())
        finding.advice.emplace_back("failure.try-shapes");
    if (!known.advice.empty())
        finding.advice.push_back(known.advice);
    return finding;
}

} // namespace

extern const Rule runtimeErrorRule{.id = "runtime-error", .checkRun = runtimeError, .isOfWholeRun = true};

} // namespace npuscope
