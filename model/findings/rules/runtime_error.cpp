#include "base/strings.h"
#include "base/unicode.h"
#include "findings/rule.h"
#include "logs/crash.h"

namespace npuscope {

namespace {

Message titleOfCrash(const Crash& crash, const LogFailure& failure)
{
    // A code that ends in 9999 says only "inner error".
    const bool isTelling = !crash.code.empty() && (!crash.code.ends_with("9999") || crash.number.empty());
    const std::string& code = isTelling ? crash.code : crash.number;
    if (!crash.title.empty())
        return code.empty() ? crash.title : Message("text.with-aside", crash.title, code);
    const Message cause = asText(crash.code.empty() ? elided(crash.cause.text, 120) : crash.code);
    return failure.tilingOp.empty() ? cause : Message("failure.tiling", cause, failure.tilingOp);
}

void addOrderOfLogs(Finding& finding, const Crash& crash, const FirstFailure& first,
                    const Attachments& attachments)
{
    const auto nameOfLog = [&](const TrainingLog& log) {
        // The logs of ranks may have one name, in folders of their own.
        const std::string_view name = fileNameIn(log.path);
        const auto alike =
            std::ranges::count(attachments.logs, name, [](const auto& each) { return fileNameIn(each->path); });
        return alike > 1 ? log.path : std::string(name);
    };
    std::string_view id = "failure.cannot-order";
    if (first.failed == 1)
        id = "failure.only-of";
    else if (first.isCertain)
        id = "failure.first-of";
    finding.evidence.emplace_back(id, nameOfLog(*first.log), attachments.logs.size(), first.failed);
    const auto isSilent = [](const auto& log) { return !log->failure; };
    if (crash.isEcho && std::ranges::count_if(attachments.logs, isSilent) == 1)
        finding.evidence.emplace_back("failure.silent-logs",
                                      nameOfLog(**std::ranges::find_if(attachments.logs, isSilent)));
}

Outcome runtimeError(const Evidence& evidence)
{
    const Attachments& attachments = evidence.run.attachments;
    const FirstFailure first = findFirstFailure(attachments.logs);
    if (!first.log)
        return Outcome::fineIf(evidence.log != nullptr);
    const LogFailure& failure = first.log->failure.value();
    const bool isMain = first.log.get() == evidence.log;
    const std::uint64_t lastStep =
        isMain && !evidence.logFigures.samples.empty() ? evidence.logFigures.samples.back().line : 0;
    const bool wentOn = lastStep > failure.lastErrorLine;
    const Crash crash = explainCrash(*first.log, lastStep, attachments.logs.size() > 1);

    Finding finding{.title =
                        Message(wentOn ? "failure.went-on" : "failure.title", titleOfCrash(crash, failure)),
                    .advice = crash.remedies,
                    .adviceIsComplete = !crash.title.empty(),
                    .severity = wentOn ? Severity::Medium : Severity::High};
    if (isMain)
        finding.line = crash.cause.line;
    if (attachments.logs.size() > 1)
        addOrderOfLogs(finding, crash, first, attachments);
    if (!crash.meaning.empty())
        finding.evidence.push_back(crash.meaning);
    finding.evidence.emplace_back("failure.first", crash.cause.line, crash.cause.text);
    if (const std::optional<MemoryShortage>& shortage = crash.shortage) {
        finding.evidence.emplace_back("peak.figures", asBytes(shortage->capacity), asBytes(shortage->reserved),
                                      asBytes(shortage->free));
        if (shortage->isHeldElsewhere())
            finding.evidence.emplace_back("peak.elsewhere", asBytes(shortage->elsewhere()));
    }
    finding.evidence.insert(finding.evidence.end(), crash.details.begin(), crash.details.end());
    if (failure.claimsSuccess && !wentOn)
        finding.evidence.emplace_back("failure.exit-zero");

    if (!crash.code.empty() || nameHas(NameTrait::RuntimeErrorText, crash.cause.text))
        finding.see("in-runtime");
    if (nameHas(NameTrait::KernelFaultText, crash.cause.text))
        finding.see("in-kernel");
    if (!failure.tilingOp.empty() && crash.title.empty())
        finding.advice.emplace_back("failure.try-shapes");
    return finding;
}

} // namespace

extern const Rule runtimeErrorRule{
    .id = "runtime-error", .checkRun = runtimeError, .isOfWholeRun = true, .needsCauses = false};

} // namespace npuscope
