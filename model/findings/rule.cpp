#include "findings/rule.h"

#include "base/unicode.h"

namespace npuscope {

bool OpEvidence::isLarge(BudgetLine line) const
{
    return std::ranges::any_of(std::array{&window, &typical}, [&](const DeviceWindow* some) {
        return shareOf(some->budget()[line], some->parts().total()) >= largeShare;
    });
}

Finding OpEvidence::costing(const Measure& measure, const Describe& describe) const
{
    const Nanos cost = measure(typical);
    const Nanos mean = &typical == &window ? cost : measure(window);
    if (cost * 2 >= mean) {
        Finding finding = describe(typical, cost);
        finding.cost = typical.length() > 0 ? std::optional(cost) : std::nullopt;
        finding.costIsPerStep = typical.figures().perStep;
        return finding;
    }
    Finding finding = describe(window, mean);
    finding.evidence.emplace_back("finding.in-slower-steps",
                                  asCount(static_cast<std::int64_t>(window.stepCount())), asDuration(cost));
    finding.severity = Severity::Medium;
    finding.meanTime = mean;
    return finding;
}

std::optional<StepSeries> Evidence::steps() const
{
    if (rank && rank->steps.typical)
        return StepSeries{rank->device.steps, rank->steps};
    return logSteps();
}

std::optional<StepSeries> Evidence::logSteps() const
{
    if (!logFigures.times.typical)
        return std::nullopt;
    return StepSeries{logFigures.steps, logFigures.times};
}

std::vector<const LogMessage*> Evidence::messages(MessageKind kind) const
{
    std::vector<const LogMessage*> found;
    if (!log)
        return found;
    for (const LogMessage& message : log->messages) {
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

std::int64_t countOccurrences(const std::vector<const LogMessage*>& messages)
{
    std::int64_t count = 0;
    for (const LogMessage* message : messages)
        count += static_cast<std::int64_t>(message->count);
    return count;
}

void addRowSizeSuspect(Finding& finding, const Evidence& evidence)
{
    const std::vector<const LogMessage*> warnings = evidence.messages(MessageKind::RowSize);
    if (warnings.empty())
        return;
    finding.evidence.emplace_back("finding.row-size", asCount(countOccurrences(warnings)),
                                  warnings.front()->firstLine, warnings.front()->to, warnings.front()->from);
    finding.line = warnings.front()->firstLine;
    finding.advice.emplace_back("finding.raise-row-size", warnings.front()->to);
}

void addHostWaits(Finding& finding, const DeviceWindow& window)
{
    // One wait a step is how a step ends.
    if (std::vector<SliceRef> waits = window.hostCalls(SliceRole::Synchronize);
        waits.size() > 2 * window.stepCount()) {
        finding.evidence.emplace_back("because.host-waits", window.describeCalls(waits.size()));
        finding.see("host-waits") = {.because = finding.evidence.back(), .calls = std::move(waits)};
    }
}

std::vector<std::string> opsNamedIn(const std::vector<const LogMessage*>& messages)
{
    std::vector<std::string> names;
    for (const LogMessage* message : messages) {
        if (std::ranges::find(names, message->op) == names.end() && names.size() < mostListed)
            names.push_back(message->op);
    }
    return names;
}

bool fusionResultIsStale(const SideFiles& side)
{
    return side.switches && side.fusion &&
           std::ranges::any_of(side.fusion->graphEffects, [&](const auto& pass) {
               return pass.second > 0 && !side.switches->allows(pass.first);
           });
}

std::vector<Nanos> steadyDurations(const StepSeries& series)
{
    std::vector<Nanos> durations;
    std::ranges::transform(series.times.steady, std::back_inserter(durations),
                           [&](std::size_t step) { return series.steps[step].duration; });
    return durations;
}

std::vector<OpsByLabel> groupByLabel(const DeviceWindow& window, std::span<const Row> ops,
                                     const std::function<StringId(Row)>& labelOf)
{
    std::vector<OpsByLabel> groups;
    tsl::robin_map<StringId, std::size_t> known;
    for (const Row row : ops) {
        const auto [entry, isNew] = known.try_emplace(labelOf(row), groups.size());
        if (isNew)
            groups.push_back({window.device().text(entry->first)});
        groups[entry->second].ops.push_back(row);
        groups[entry->second].time += window.ops().duration[row];
    }
    std::ranges::stable_sort(groups, std::greater(), &OpsByLabel::time);
    return groups;
}

std::vector<OpsByLabel> groupByLabel(const DeviceWindow& window, std::span<const Row> ops)
{
    return groupByLabel(window, ops, [&](Row row) { return window.figures().labelOf(row); });
}

Message withRates(const Message& text, const DeviceWindow& window, std::span<const Row> ops)
{
    const Message rates = summaryOf(measureEfficiency(window.figures(), ops), window.device()->vendor);
    return rates.empty() ? Message("finding.sentence", text) : Message("finding.with-rates", text, rates);
}

Message withTimeAndCalls(const Message& what, const DeviceWindow& window, Nanos time, std::size_t calls)
{
    return Message("finding.time-and-calls", what, window.describe(time), window.describeCalls(calls));
}

BudgetLine computeLineOf(const DeviceWindow& window, std::span<const Row> ops)
{
    Budget times;
    for (const Row row : ops)
        times[lineOfOp(window.figures(), row)] += window.ops().duration[row];
    return std::ranges::max(allBudgetLines, {}, [&](BudgetLine line) { return times[line]; });
}

} // namespace npuscope
