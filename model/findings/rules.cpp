#include "findings/rules.h"

#include "base/unicode.h"

namespace npuscope {

std::optional<StepSeries> Case::logSteps() const
{
    return logFigures.times.typical ? std::optional(StepSeries{logFigures.steps, logFigures.times})
                                    : std::nullopt;
}

std::optional<StepSeries> Case::steps() const
{
    if (window && window->figures().steps.typical)
        return StepSeries{window->device()->steps, window->figures().steps};
    return logSteps();
}

std::vector<const LogMessage*> Case::messages(MessageKind kind) const
{
    std::vector<const LogMessage*> found;
    for (const LogMessage& message : log ? std::span(log->messages) : std::span<const LogMessage>()) {
        if (message.kind == kind)
            found.push_back(&message);
    }
    return found;
}

Message quote(const LogMessage& message)
{
    return countedMessage("finding.quote", static_cast<std::int64_t>(message.count), message.firstLine,
                          elided(message.text, 240));
}

void addRowSizeSuspect(Finding& finding, const Case& of)
{
    const std::vector<const LogMessage*> warnings = of.messages(MessageKind::RowSize);
    if (warnings.empty())
        return;
    std::int64_t count = 0;
    for (const LogMessage* warning : warnings)
        count += static_cast<std::int64_t>(warning->count);
    finding.evidence.emplace_back("finding.row-size", asCount(count), warnings.front()->firstLine,
                                  warnings.front()->to, warnings.front()->from);
    finding.line = warnings.front()->firstLine;
}

} // namespace npuscope
