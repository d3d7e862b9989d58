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

std::string quote(const LogMessage& message)
{
    return wordCounted("finding.quote", static_cast<std::int64_t>(message.count), message.firstLine,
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
    finding.evidence.push_back(word("finding.row-size", formatCount(count), warnings.front()->firstLine,
                                    warnings.front()->to, warnings.front()->from));
    finding.line = warnings.front()->firstLine;
}

std::string listOf(const std::vector<std::string>& items)
{
    std::string text;
    for (std::size_t index = 0; index < items.size(); ++index)
        text = index == 0
                   ? items[0]
                   : word(index + 1 == items.size() ? "finding.and" : "finding.comma", text, items[index]);
    return text;
}

} // namespace npuscope
