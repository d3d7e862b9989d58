#include "present/budget_text.h"

#include "base/statistics.h"
#include "base/unicode.h"
#include "present/cluster_tables.h"
#include "present/plan_text.h"
#include "present/quantities.h"

#include <cassert>

namespace npuscope {

namespace {

/// Compute that is not split has the name of the part that it equals.
std::string wordingKeyOf(BudgetLine line, const Budget& budget, Vendor vendor)
{
    if (line == BudgetLine::OtherCompute && !budget.splitsCompute())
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

bool isSymptomOf(const Finding& finding, const Finding& cause)
{
    return std::ranges::count(finding.explainedBy, cause.id) > 0;
}

std::vector<BudgetRow> longestRowFirst(std::vector<BudgetRow> rows)
{
    std::ranges::stable_sort(rows, std::greater(), &BudgetRow::time);
    for (std::size_t index = 1; index < rows.size(); ++index)
        rows[index].from = rows[index - 1].from + rows[index - 1].time;
    return rows;
}

Message headlineWithCause(const Message& length, Nanos total, const Message& cause, Nanos time)
{
    if (formatDuration(time) == formatDuration(total))
        return Message("headline.all", length, cause);
    return Message("headline.part", length, asDuration(time), cause);
}

Message headlineOfLength(Nanos length, bool isOfStep, StepKind kind)
{
    if (isOfStep && kind != StepKind::Plain)
        return Message("headline.step-of-kind", asDuration(length), nameOfKind(kind));
    return Message(isOfStep ? "headline.step" : "headline.capture", asDuration(length));
}

} // namespace

std::vector<BudgetRow> budgetRows(const Budget& budget, Vendor vendor)
{
    std::vector<BudgetRow> rows;
    for (const BudgetLine line : allBudgetLines) {
        if (budget[line] != 0)
            rows.push_back({line, Message("budget." + wordingKeyOf(line, budget, vendor)),
                            colourOf(line, budget, vendor), 0, budget[line],
                            shareOf(budget[line], budget.total())});
    }
    return longestRowFirst(std::move(rows));
}

std::vector<BudgetRow> budgetRows(const StepSplit& split, Vendor vendor)
{
    std::vector<BudgetRow> rows;
    for (const StepPiece& piece : piecesOfSplit(split, vendor)) {
        BudgetRow& row = rows.emplace_back(BudgetRow{piece.line, piece.title, piece.colour, 0, piece.time,
                                                     shareOf(piece.time, split.total())});
        if (piece.line == BudgetLine::OtherCompute)
            row.meaning = Message("split.meaning-computing");
        else if (piece.line == BudgetLine::IdleOther)
            row.meaning = Message("split.meaning-free");
    }
    return longestRowFirst(std::move(rows));
}

void addFindings(std::span<BudgetRow> rows, const Diagnosis& diagnosis, std::size_t rank)
{
    const std::vector<PlanRow> plan = planRows(diagnosis);
    for (BudgetRow& row : rows) {
        for (const Finding& finding : diagnosis.findings) {
            // A cause comes before its symptoms.
            const auto isItsCause = [&](const Finding* other) { return isSymptomOf(finding, *other); };
            if (finding.device == rank && finding.explains(row.line) &&
                std::ranges::none_of(row.findings, isItsCause))
                row.findings.push_back(&finding);
        }
        for (const PlanRow& entry : plan) {
            // A small line gets a number only if the entry is mainly about it.
            const auto isMended = [&](const Finding* finding) {
                if (row.share < largeShare)
                    return finding == entry.finding && finding->budgetLine == row.line;
                return finding == entry.finding || isSymptomOf(*finding, *entry.finding);
            };
            if (std::ranges::any_of(row.findings, isMended))
                row.planEntries.push_back(entry.number);
        }
    }
}

std::vector<const Finding*> rootFindings(const Diagnosis& diagnosis)
{
    std::vector<const Finding*> roots;
    for (const Finding& finding : diagnosis.findings) {
        if (finding.explainedBy.empty())
            roots.push_back(&finding);
    }
    return roots;
}

Message budgetHeadline(const DeviceTotals& totals, Vendor vendor)
{
    assert(totals.budget);
    const Budget& budget = *totals.budget;
    const BudgetLine largest =
        std::ranges::max(allBudgetLines, {}, [&](BudgetLine line) { return budget[line]; });
    const Message length = headlineOfLength(budget.total(), totals.perStep, totals.steps.kind);
    const Message cause("headline." + wordingKeyOf(largest, budget, vendor));
    return headlineWithCause(length, budget.total(), cause, budget[largest]);
}

Message splitHeadline(std::span<const BudgetRow> rows, Nanos total, const StepTimes& steps)
{
    assert(!rows.empty());
    const BudgetRow& largest = rows.front();
    Message cause("headline." + std::string(keyOf(largest.line)));
    if (largest.line == BudgetLine::OtherCompute)
        cause = Message("headline.compute");
    else if (largest.line == BudgetLine::IdleOther)
        cause = Message("split.headline-free");
    return headlineWithCause(headlineOfLength(total, steps.typical.has_value(), steps.kind), total, cause,
                             largest.time);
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

Message explainLine(const BudgetRow& row, const LineEvidence& evidence)
{
    if (!row.meaning.empty())
        return row.meaning;
    const BudgetLine line = row.line;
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
