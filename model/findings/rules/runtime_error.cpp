#include "base/strings.h"
#include "findings/rule.h"
#include "logs/crash.h"

namespace npuscope {

namespace {

Message titleOfCrash(const Crash& crash)
{
    // A code that ends in 9999 says only "inner error".
    const std::string& code = crash.code.empty() || crash.code.ends_with("9999") ? crash.number : crash.code;
    if (crash.ending == Ending::Killed)
        return crash.cause.rank ? Message("failure.killed-rank", crash.title, *crash.cause.rank)
                                : Message("failure.killed", crash.title);
    const bool addsCode = !code.empty() && (!crash.meaning.empty() || crash.isExplained);
    return Message("failure.title", addsCode ? Message("text.with-aside", crash.title, code) : crash.title);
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
    const Crash crash = explainCrash(failure, first.log.get(), attachments.logs.size() > 1);
    if (crash.ending == Ending::Interrupted)
        return Outcome::fine();

    Finding finding{.title = titleOfCrash(crash),
                    .advice = crash.remedies,
                    .adviceIsComplete = !crash.meaning.empty(),
                    .severity = Severity::High};
    if (first.log.get() == evidence.log)
        finding.line = crash.cause.line;
    if (attachments.logs.size() > 1)
        addOrderOfLogs(finding, crash, first, attachments);
    if (!crash.meaning.empty())
        finding.evidence.push_back(crash.meaning);
    finding.evidence.emplace_back(crash.statesCause ? "failure.first" : "failure.sign", crash.cause.line,
                                  crash.cause.text);
    if (crash.shortage && crash.shortage->isHeldElsewhere())
        finding.evidence.emplace_back("peak.elsewhere", asBytes(crash.shortage->elsewhere()),
                                      asBytes(crash.shortage->capacity));
    finding.evidence.insert(finding.evidence.end(), crash.details.begin(), crash.details.end());
    if (failure.finishLine > 0)
        finding.evidence.emplace_back(failure.finishLine < crash.cause.line ? "failure.after-end"
                                                                            : "failure.exit-zero",
                                      failure.finishLine);

    if (!crash.isExplained && (!crash.code.empty() || nameHas(NameTrait::RuntimeErrorText, crash.cause.text)))
        finding.see("in-runtime");
    if (nameHas(NameTrait::KernelFaultText, crash.cause.text) && !first.log->isServing)
        finding.see("in-kernel");
    return finding;
}

} // namespace

extern const Rule runtimeErrorRule{
    .id = "runtime-error", .checkRun = runtimeError, .isOfWholeRun = true, .needsCauses = false};

} // namespace npuscope
