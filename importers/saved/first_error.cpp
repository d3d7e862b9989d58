#include "saved/first_error.h"

#include "logs/crash.h"
#include "store/raw_samples.h"

namespace npuscope {

void settleEnding(TrainingLog& log, const std::optional<FirstError>& first)
{
    log.launches = {{.ending = Ending::Unknown}};
    std::vector<ErrorLine> lines = std::exchange(log.failure, std::nullopt).value_or(LogFailure()).lines;
    if (!first || !log.samples)
        return;
    if (lines.empty())
        lines.push_back({first->text, first->line});
    std::uint64_t lastStep = 0;
    for (const auto& [name, series] : log.samples->series)
        lastStep =
            std::max<std::uint64_t>(lastStep, series.steps.kept.empty() ? 0 : series.steps.kept.back().line);
    if (lastStep > first->lastErrorLine) {
        log.survived = {.kind = MessageKind::Error, .text = first->text, .count = 1, .firstLine = first->line};
        return;
    }
    if (lines.back().line > lastStep)
        std::erase_if(lines, [&](const ErrorLine& line) { return line.line <= lastStep; });
    log.failure = {std::move(lines)};
    log.launches.back().ending = explainCrash(*log.failure).ending;
}

} // namespace npuscope
