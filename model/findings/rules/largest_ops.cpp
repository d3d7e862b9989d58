#include "base/statistics.h"
#include "base/unicode.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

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
    PerBudgetLine<std::vector<Row>> rows;
    for (const Row row : window.rows())
        appendTo(rows[lineOfOp(figures, row)], row);

    Finding finding;
    std::vector<Row> all;
    for (const BudgetLine line :
         {BudgetLine::BelowPeak, BudgetLine::Matrix, BudgetLine::OtherCompute, BudgetLine::AiCpu}) {
        const double share = figures.budget ? shareOf((*figures.budget)[line], figures.budget->total())
                                            : shareOf(window.sum(rows[line]), window.sum(window.rows()));
        if (share < largeShare || rows[line].empty() || isExplained(line))
            continue;
        finding.moreLines.push_back(line);
        all.insert(all.end(), rows[line].begin(), rows[line].end());
    }
    if (all.empty())
        return Outcome::fine();
    finding.budgetLine = finding.moreLines.front();
    finding.moreLines.erase(finding.moreLines.begin());

    std::ranges::sort(all);
    const std::vector<OpsByLabel> types = groupByLabel(window, all);
    std::vector<Message> names;
    for (const OpsByLabel& type : firstOf(types)) {
        if (type.time * 10 < types.front().time)
            break;
        names.push_back(asText(DeviceWindow::shownName(type.label)));
        finding.evidence.push_back(
            withRates(Message("finding.time-and-calls", names.back(), window.describe(type.time),
                              window.describeCalls(window.ops().callsOf(type.ops))),
                      window, type.ops));
        finding.ops.insert(finding.ops.end(), type.ops.begin(), type.ops.end());
    }
    std::ranges::sort(finding.ops);
    finding.title =
        Message("largest.title", window.describeShareOfOpTime(window.sum(finding.ops)), listOf(names));
    if (finding.explains(BudgetLine::Matrix))
        finding.evidence.emplace_back(figures.chipPeak.source == PeakSource::None ? "largest.no-peak"
                                                                                  : "largest.no-flops");
    return finding;
}

} // namespace

extern const Rule largestOpsRule{.id = "largest-ops", .explainRest = largestOps, .needsCauses = false};

} // namespace npuscope
