#include "hotspots/budget_evidence.h"

#include "hotspots/host_hotspots.h"

#include <cmath>
#include <map>

namespace npuscope {

namespace {

std::vector<TypeTally> largestTallies(const std::map<std::string_view, Tally>& tallies, std::int64_t steps)
{
    constexpr std::size_t most = 3;
    std::vector<TypeTally> largest;
    largest.reserve(tallies.size());
    for (const auto& [name, tally] : tallies)
        largest.push_back({std::string(name), {tally.count, tally.time / steps}});
    std::ranges::stable_sort(largest, std::greater(), [](const TypeTally& entry) { return entry.tally.time; });
    largest.resize(std::min(most, largest.size()));
    return largest;
}

} // namespace

PerBudgetLine<LineEvidence> evidenceOfBudget(const DeviceFigures& figures)
{
    const OpTable& ops = figures.device->ops;
    PerBudgetLine<LineEvidence> evidence;
    PerBudgetLine<tsl::robin_map<StringId, Tally>> byLabel;
    figures.forEachTypicalOp([&](Row row) {
        if (!ops.isTimed(row))
            return;
        const Collective* collective = nullptr;
        if (ops.unit[row] == Unit::Communication)
            collective = collectiveOf(*figures.device.device, row);
        if (collective && collective->transit) {
            for (const auto& [line, time] :
                 {std::pair(BudgetLine::Transfer, *collective->transit),
                  {waitLineOf(figures.device, *collective), ops.duration[row] - *collective->transit}}) {
                if (time <= 0)
                    continue;
                appendTo(evidence[line].ops, row);
                byLabel[line][ops.type[row]].add(time);
            }
            return;
        }
        const BudgetLine line = lineOfOp(figures, row);
        appendTo(evidence[line].ops, row);
        const double timeAtPeak = arithmeticOf(*figures.device.device, figures.chipPeak, row).timeAtPeak;
        const StringId label = line == BudgetLine::Communication ? ops.type[row] : figures.labelOf(row);
        byLabel[line][label].add(ops.duration[row] - std::llround(timeAtPeak));
        if (line == BudgetLine::BelowPeak)
            byLabel[BudgetLine::AtPeak][label].add(std::llround(timeAtPeak));
    });
    evidence[BudgetLine::AtPeak].ops = evidence[BudgetLine::BelowPeak].ops;

    PerBudgetLine<std::map<std::string_view, Tally>> tallies;
    const std::vector<IdleCause> causes = findIdleCalls(figures, figures.typicalRanges);
    for (const IdleCause& cause : causes) {
        evidence[cause.line].longestGap = evidence[cause.line].longestGap.value_or(cause.longestGap);
        if (!cause.call.empty())
            tallies[cause.line][cause.call].add(cause.tally.time);
    }
    for (const BudgetLine line : allBudgetLines) {
        for (const auto& [label, tally] : byLabel[line])
            tallies[line][figures.device.text(label)] = tally;
        evidence[line].largest = largestTallies(tallies[line], figures.typicalStepCount());
    }
    return evidence;
}

} // namespace npuscope
