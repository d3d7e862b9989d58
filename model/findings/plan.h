#pragma once

#include "findings/rule.h"

namespace npuscope {

/// One rank with its ops in memory, and all that the rules found there.
struct PlanSubject {
    std::size_t rank = 0;
    /// Null for a rank whose record has no compute ops.
    FiguresPtr figures;
    /// The finding of a rule on that rank, with all its ops. It is null if the rule did not look at ops.
    std::function<const Finding*(std::string_view id)> wholeFinding;
    /// Whether a rule fired on another rank.
    std::function<bool(std::string_view id, std::size_t rank)> firedOn;
};

/// The time that a plan for this rank starts from: that of its split or, without one, the sum of its ops.
Nanos stepOfRank(const RankSummary& rank);

/// Sets the gain of each remedy and finding of the subject's rank, and the diagnosis's plan and limit. The
/// diagnosis must have its cluster and its findings.
void makePlan(Diagnosis& diagnosis, const PlanSubject& subject, const Progress& progress);

} // namespace npuscope
