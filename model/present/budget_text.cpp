#include "present/budget_text.h"

#include "base/statistics.h"
#include "base/unicode.h"
#include "present/quantities.h"

#include <cassert>

namespace npuscope {

namespace {

/// Compute that is not split has the name of the part that it equals.
std::string wordingKeyOf(BudgetLine line, const Budget& budget, Vendor vendor)
{
    if (line == BudgetLine::OtherCompute && budget[BudgetLine::AtPeak] == 0)
        return "compute";
    return line == BudgetLine::OtherCompute && vendor == Vendor::Gpu ? "other_kernels"
                                                                     : std::string(keyOf(line));
}

Message largestIn(const LineEvidence& evidence, std::size_t most)
{
    std::vector<Message> parts;
    for (const TypeTally& each : std::span(evidence.largest).first(std::min(most, evidence.largest.size())))
        parts.emplace_back("text.with-aside", elided(each.type, 60), asDuration(each.tally.time));
    return listOf(parts);
}

} // namespace

std::vector<BudgetRow> budgetRows(const Budget& budget, Vendor vendor, const Diagnosis& diagnosis)
{
    std::vector<BudgetRow> rows;
    for (const BudgetLine line : allBudgetLines) {
        if (budget[line] == 0)
            continue;
        BudgetRow& row = rows.emplace_back(
            BudgetRow{line, Message("budget." + wordingKeyOf(line, budget, vendor)),
                      colourOf(line, budget, vendor), 0, budget[line], shareOf(budget[line], budget.total())});
        for (const Finding& finding : diagnosis.findings) {
            if (finding.budgetLine == line && finding.explainedBy.empty())
                row.findings.push_back(&finding);
        }
    }
    std::ranges::stable_sort(rows, std::greater(), &BudgetRow::time);
    for (std::size_t index = 1; index < rows.size(); ++index)
        rows[index].from = rows[index - 1].from + rows[index - 1].time;
    return rows;
}

std::vector<const Finding*> findingsOutside(std::span<const BudgetRow> rows, const Diagnosis& diagnosis)
{
    std::vector<const Finding*> outside;
    for (const Finding& finding : diagnosis.findings) {
        if (finding.explainedBy.empty() &&
            std::ranges::find(rows, finding.budgetLine, &BudgetRow::line) == rows.end())
            outside.push_back(&finding);
    }
    return outside;
}

Message budgetHeadline(const DeviceTotals& totals, Vendor vendor)
{
    assert(totals.budget);
    const Budget& budget = *totals.budget;
    const BudgetLine largest =
        std::ranges::max(allBudgetLines, {}, [&](BudgetLine line) { return budget[line]; });
    Message length(totals.perStep ? "headline.step" : "headline.capture", asDuration(budget.total()));
    if (totals.perStep && totals.steps.kind != StepKind::Plain)
        length = Message("headline.step-of-kind", asDuration(budget.total()), nameOfKind(totals.steps.kind));
    const Message cause("headline." + wordingKeyOf(largest, budget, vendor));
    if (formatDuration(budget[largest]) == formatDuration(budget.total()))
        return Message("headline.all", length, cause);
    return Message("headline.part", length, asDuration(budget[largest]), cause);
}

Message remarkOn(const BudgetRow& row, const LineEvidence* evidence)
{
    if (row.findings.size() > 1)
        return Message("budget.and-more", row.findings.front()->title, row.findings.size() - 1);
    if (!row.findings.empty())
        return row.findings.front()->title;
    if (row.line == BudgetLine::AtPeak)
        return Message("budget.floor");
    return evidence && !evidence->largest.empty()
               ? Message("budget.most-in", elided(evidence->largest.front().type, 60))
               : Message();
}

Message explainLine(BudgetLine line, const LineEvidence& evidence)
{
    Message meaning("budget-meaning." + std::string(keyOf(line)));
    if (evidence.largest.empty())
        return meaning;
    return Message(partOf(line) == Part::Idle ? "budget.largest-calls" : "budget.largest-ops", meaning,
                   largestIn(evidence, 3));
}

Table budgetTable(std::span<const BudgetRow> rows)
{
    return tabulate<BudgetRow>(
        rows, {
                  {"name", Quantity::Text, &BudgetRow::title, Message("column.budget-line")},
                  {"time_ns", Quantity::Time, &BudgetRow::time, Message("column.step_time")},
                  {"share", Quantity::Share, &BudgetRow::share},
                  {"title", Quantity::Text, [](const BudgetRow& row) { return remarkOn(row); }},
              });
}

} // namespace npuscope
