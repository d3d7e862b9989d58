#include "base/statistics.h"
#include "base/unicode.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

struct NamedOps {
    std::string name;
    std::vector<Row> ops{};
    Nanos time = 0;
};

/// Kernels whose short names read alike are one entry. The entry with the most time comes first.
std::vector<NamedOps> groupByShownName(const DeviceWindow& window, std::span<const Row> ops)
{
    std::vector<NamedOps> groups;
    std::map<std::string, std::size_t> known;
    for (const OpsByLabel& type : groupByLabel(window, ops)) {
        const auto [entry, isNew] = known.try_emplace(DeviceWindow::shownName(type.label), groups.size());
        NamedOps& group = isNew ? groups.emplace_back(NamedOps{entry->first}) : groups[entry->second];
        group.ops.insert(group.ops.end(), type.ops.begin(), type.ops.end());
        group.time += type.time;
    }
    std::ranges::stable_sort(groups, std::greater(), &NamedOps::time);
    return groups;
}

void describeLargest(Finding& finding, const DeviceWindow& window)
{
    const DeviceFigures& figures = window.figures();
    const std::vector<NamedOps> groups = groupByShownName(window, finding.ops);
    std::vector<std::string> names;
    Nanos named = 0;
    bool lacksEfficiency = false;
    for (const NamedOps& group : firstOf(groups)) {
        if (group.time * 10 < groups.front().time)
            break;
        names.push_back(elided(group.name, 48));
        named += group.time;
        lacksEfficiency = lacksEfficiency || computeLineOf(window, group.ops) == BudgetLine::Matrix;
        const Message what =
            withTimeAndCalls(asText(group.name), window, group.time, window.ops().callsOf(group.ops));
        finding.evidence.push_back(withRates(what, window, group.ops));
    }
    if (const Nanos all = window.sum(finding.ops); named * 2 < all)
        finding.title = Message("largest.spread", window.describeShareOfOpTime(all), groups.size());
    else
        finding.title = Message("largest.title", window.describeShareOfOpTime(named), listOf(names));
    if (lacksEfficiency && !figures.has(Capability::KernelTest)) {
        const bool lacksOnlyPeak =
            figures.chipPeak.source == PeakSource::None && !figures.device->works.empty();
        finding.evidence.emplace_back(lacksOnlyPeak ? "largest.no-peak" : "largest.no-flops");
    }
}

/// Names what fills the large lines of compute that no other finding is about.
Outcome largestOps(const OpEvidence& evidence, std::span<const Outcome> others)
{
    const DeviceWindow& window = evidence.typical;
    const DeviceFigures& figures = window.figures();
    if (!figures.has(Capability::ComputeOps) || window.rows().empty())
        return Outcome::notChecked();
    const auto isExplained = [&](BudgetLine line) {
        return std::ranges::any_of(
            others, [&](const Outcome& other) { return other.finding && other.finding->explains(line); });
    };
    constexpr std::array lines{BudgetLine::BelowPeak, BudgetLine::Matrix, BudgetLine::OtherCompute,
                               BudgetLine::AiCpu};
    const auto needsNoNames = [&](BudgetLine line) {
        return isExplained(line) ||
               (figures.budget && shareOf((*figures.budget)[line], figures.budget->total()) < largeShare);
    };
    if (std::ranges::all_of(lines, needsNoNames))
        return Outcome::fine();
    PerBudgetLine<std::vector<Row>> rows;
    for (const Row row : window.rows())
        appendTo(rows[lineOfOp(figures, row)], row);

    Finding finding;
    for (const BudgetLine line : lines) {
        if (needsNoNames(line) || rows[line].empty() ||
            (!figures.budget && shareOf(window.sum(rows[line]), window.sum(window.rows())) < largeShare))
            continue;
        finding.moreLines.push_back(line);
        finding.ops.insert(finding.ops.end(), rows[line].begin(), rows[line].end());
    }
    if (finding.ops.empty())
        return Outcome::fine();
    finding.budgetLine = finding.moreLines.front();
    finding.moreLines.erase(finding.moreLines.begin());

    std::ranges::sort(finding.ops);
    describeLargest(finding, window);
    return finding;
}

} // namespace

extern const Rule largestOpsRule{.id = "largest-ops", .explainRest = largestOps, .needsCauses = false};

} // namespace npuscope
