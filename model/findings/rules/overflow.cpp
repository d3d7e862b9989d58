#include "base/statistics.h"
#include "findings/rule.h"
#include "ops/thresholds.h"

#include <cmath>

namespace npuscope {

namespace {

Finding brokenNorms(const GradientNorms& norms)
{
    if (norms.brokenAtEnd > 1 || norms.brokenAtEnd == norms.count)
        return {.title = Message("overflow.norm-to-end", norms.name, norms.endStartsOnLine),
                .evidence = {Message("overflow.not-learning"), Message("overflow.no-profile")},
                .advice = {Message("overflow.go-back")},
                .severity = Severity::High,
                .line = norms.endStartsOnLine,
                .topic = Topic::Steps};
    const bool isRare = norms.broken * 10 <= norms.count || norms.broken == 1;
    return {.title = Message("overflow.norm-sometimes", norms.name, norms.broken, norms.count),
            .evidence = {Message(isRare ? "overflow.probing" : "overflow.no-profile")},
            .adviceIsComplete = isRare,
            .severity = isRare ? Severity::Low : Severity::Medium,
            .line = norms.firstBrokenLine,
            .topic = Topic::Steps};
}

Outcome lossOverflow(const Evidence& evidence)
{
    const LogFigures& figures = evidence.logFigures;
    const std::vector<const LogMessage*> messages = evidence.messages(MessageKind::Overflow);
    const auto broken =
        std::ranges::find_if(figures.losses, [](const LossSample& loss) { return !std::isfinite(loss.value); });
    if (broken != figures.losses.end()) {
        return Finding{.title = Message("overflow.not-finite", figures.brokenLosses(), figures.lossTally.count,
                                        broken->line),
                       .evidence = {Message("overflow.no-profile")},
                       .severity = Severity::High,
                       .line = broken->line,
                       .topic = Topic::Steps};
    }
    if (evidence.log && evidence.log->gradientNorms.broken > 0 &&
        (messages.empty() || evidence.log->gradientNorms.brokenAtEnd > 1))
        return brokenNorms(evidence.log->gradientNorms);
    if (messages.empty())
        return Outcome::fineIf(evidence.log != nullptr);

    const std::int64_t count = countOccurrences(messages);
    const std::uint64_t lastLine = std::ranges::max(messages, {}, &LogMessage::lastLine)->lastLine;
    const auto stepsBefore =
        std::ranges::lower_bound(figures.samples, lastLine, {}, &LogSample::line) - figures.samples.begin();
    // A sample may stand for many steps, so only the printed step numbers tell how many there were.
    std::int64_t steps = 0;
    if (!figures.countsEpochs && !figures.steps.empty())
        steps =
            std::max(std::ssize(figures.steps), figures.steps.back().number - figures.steps.front().number + 1);
    const bool hasShare = steps > count;
    const double share = hasShare ? shareOf(count, steps) : 1;
    const bool probing =
        !figures.samples.empty() && (static_cast<double>(stepsBefore) < threshold("overflow.first_steps") ||
                                     share < threshold("overflow.share"));
    const auto& scales = evidence.log->lossScales;
    const bool falling = scales.size() > 1 && scales.back().second < scales[scales.size() - 2].second;
    Finding finding{.title = countedMessage("overflow.title", count),
                    .evidence = {quote(*messages.front())},
                    .severity = Severity::Medium,
                    .line = messages.front()->firstLine};
    if (hasShare)
        finding.title = Message("overflow.share", asCount(count), asShare(share, 0));
    if (probing) {
        finding.severity = Severity::Low;
        finding.evidence.emplace_back("overflow.probing");
    } else if (falling) {
        if (!figures.samples.empty())
            finding.severity = Severity::High;
        finding.evidence.emplace_back("overflow.falling");
    }
    // These messages come from a dynamic loss scale, so the usual advice to use one does not apply.
    finding.adviceIsComplete = true;
    if (!probing) {
        finding.evidence.emplace_back("overflow.no-profile");
        finding.advice.emplace_back("overflow.try-bfloat16");
    }
    return finding;
}

} // namespace

extern const Rule overflowRule{
    .id = "overflow", .checkRun = lossOverflow, .isOfWholeRun = true, .needsCauses = false};

} // namespace npuscope
