#pragma once

#include "findings/rule.h"

namespace npuscope {

// Findings come in two stages, so that a job's ranks never have to be in memory together.

RankContext contextOf(const Run& run);

/// Says how many of the run's captures were fetched whole, where the others are digests.
Message describeDigests(const Run& run);

/// What the rules found in the ops of one rank.
struct RankChecks {
    /// The outcomes are in the order of `allRules`.
    std::vector<Outcome> outcomes;
    RunFacts facts{};
    /// Whether some ops or calls were dropped from the findings, so that a plan must run the rules again.
    bool isCut = false;
};

/// Runs every rule on the ops of one rank. A finding keeps only its `mostOps` longest ops.
RankChecks checkRank(const FiguresPtr& figures, const RankContext& context, std::size_t mostOps,
                     const Progress& progress);

/// `checks` has an entry for each of `ranks`, which may be only some of the run's. If a rule fires on several
/// ranks, the finding of the rank that limits the job is kept, else the costliest. `figuresOf` is asked for one
/// rank, whose step the plan estimates.
Diagnosis diagnose(const Run& run, std::span<const RankPtr> ranks,
                   std::span<const std::shared_ptr<const RankChecks>> checks,
                   const std::function<FiguresPtr(const RankSummary&)>& figuresOf, const Progress& progress);

} // namespace npuscope
