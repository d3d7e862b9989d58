#pragma once

#include "findings/finding.h"
#include "present/table.h"

namespace npuscope {

// The plan and its remedies in words.

/// An estimate, rounded to two digits: "85 ms".
Message asEstimate(Nanos time);
/// "A step takes 149 ms". Without steps it is about the time from first op to last or, without starts, their
/// sum.
Message describeLength(Nanos length, bool perStep, bool hasStarts);
/// How an estimate was made, as a sentence.
Message describeMethod(Method method);
/// A sentence for each way in which the plan was estimated.
std::vector<Message> describeMethods(const Plan& plan);

/// An entry of the plan, with what it refers to. Both point into the diagnosis.
struct PlanRow : PlanEntry {
    /// Entries are numbered from one.
    std::int64_t number = 0;
    const Finding* finding = nullptr;
    const Remedy* remedy = nullptr;
};

std::vector<PlanRow> planRows(const Diagnosis& diagnosis);
Table planTable(const Diagnosis& diagnosis);

/// "What to change: 149 ms → about 62 ms per step". Without a plan it says why there is none. It is empty
/// if no remedy could have had an estimate.
Message planHeadline(const Diagnosis& diagnosis);
/// Names a finding that costs far more than the plan gains, and that has no estimate. It is empty without one.
Message largerThanPlan(const Diagnosis& diagnosis);
/// "saves about 85 ms"
Message describeGain(Nanos gain);
/// What an estimate of the remedy takes for granted, and what the remedy alters besides the speed.
std::vector<Message> remarksOnRemedy(const Remedy& remedy);
/// The remarks on an entry's remedy and then the step after it, as one paragraph.
Message remarksOnEntry(const PlanRow& row, const Plan& plan);

/// The findings that are no symptom, by where they are shown. They point into the diagnosis.
struct FindingGroups {
    /// A failure or a missed target comes before the plan.
    std::vector<const Finding*> urgent;
    /// These two are about what is not in the plan. The second has those whose remedies would gain too little.
    std::vector<const Finding*> others;
    std::vector<const Finding*> withoutClearGain;
};

FindingGroups groupFindings(const Diagnosis& diagnosis);

/// At most two sentences on what to record next.
std::vector<Message> whatToRecord(const Diagnosis& diagnosis);

} // namespace npuscope
