#pragma once

#include "findings/finding.h"
#include "hotspots/budget_evidence.h"
#include "present/palette.h"
#include "present/table.h"

namespace npuscope {

// The budget of a step, for the window, the terminal and the report.

struct BudgetRow {
    BudgetLine line = BudgetLine::IdleOther;
    Message title;
    Colour colour = Colour::Idle;
    /// The time of the rows before it.
    Nanos from = 0;
    Nanos time = 0;
    double share = 0;
    /// The findings of this rank that explain the line, in the order of the `Diagnosis` that they point into. A
    /// symptom is left out where its cause is among them.
    std::vector<const Finding*> findings;
    /// The numbers of the plan's entries that are about those findings, or about their causes.
    std::vector<std::int64_t> planEntries;
    /// What the row holds, if that is more than its line usually does.
    Message meaning{};
};

/// The lines that are not zero, longest first. They have no findings yet.
std::vector<BudgetRow> budgetRows(const Budget& budget, Vendor vendor);
/// The rows of a rank that has only the coarser split of a step table or a digest.
std::vector<BudgetRow> budgetRows(const StepSplit& split, Vendor vendor);
/// `rank` is the index, in the diagnosis, of the rank that the rows are of.
void addFindings(std::span<BudgetRow> rows, const Diagnosis& diagnosis, std::size_t rank);

/// The findings that are no symptom of another.
std::vector<const Finding*> rootFindings(const Diagnosis& diagnosis);

/// "A step takes 810 ms, and 420 ms of it is exposed communication". The totals must have a budget.
Message budgetHeadline(const DeviceTotals& totals, Vendor vendor);
/// The same for the rows of a split, of which there must be some.
Message splitHeadline(std::span<const BudgetRow> rows, Nanos total, const StepTimes& steps);

/// Gives the row's first finding, or else a few words on the line.
Message remarkOn(const BudgetRow& row, const LineEvidence* evidence = nullptr);

/// What the line means and, if `evidence` has any, what is largest in it.
Message explainLine(const BudgetRow& row, const LineEvidence& evidence);

Table budgetTable(std::span<const BudgetRow> rows);

} // namespace npuscope
