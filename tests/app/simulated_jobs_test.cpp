#include "findings/diagnose.h"
#include "findings/rule.h"
#include "present/catalogue.h"
#include "support/catch.h"
#include "support/simulated_job.h"
#include "support/whole_run.h"

#include <fmt/format.h>

#include <random>

namespace npuscope::test {

namespace {

/// The titles of the findings that span ranks, by id. It runs no check of ops but the bubble's.
std::map<std::string, std::string> clusterFindingsOf(const WholeRun& run)
{
    const auto checks = std::make_shared<RankChecks>();
    for (const Rule* rule : allRules())
        checks->push_back(rule->id == "pipeline-bubble" ? Outcome(Finding()) : Outcome::notChecked());
    std::map<std::string, std::string> titles;
    for (const Finding& finding :
         diagnose(run, run.ranks, std::vector<std::shared_ptr<const RankChecks>>(run.ranks.size(), checks))
             .findings) {
        if (finding.topic == Topic::Ranks && finding.explainedBy.empty())
            titles[finding.id] = translate(finding.title);
    }
    return titles;
}

} // namespace

TEST_CASE("in 200 simulated jobs each planted fault is named, and nothing else", "[app]")
{
    std::mt19937 random(14);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
        const std::uint32_t fault = seed % 4;
        ClusterPlan plan{.seed = seed, .stages = fault == 3 ? 2 << below(2) : 1 << below(3)};
        const int wanted = seed < 4 ? 256 : seed < 8 ? 4 : 4 + below(1 << (1 + below(8))) * 252 / 256;
        plan.stages = std::min(plan.stages, wanted / 2);
        plan.ranksPerStage = wanted / plan.stages;
        const int culprit = below(plan.stages * plan.ranksPerStage);
        std::map<std::string, std::string> expected;
        if (fault == 1) {
            plan.lateRank = culprit;
            plan.lateRankIdles = below(2) == 0;
            expected["late-rank"] = fmt::format("Waiting for rank {} takes", culprit);
        } else if (fault == 2) {
            plan.slowLinkSource = culprit;
            expected["slow-link"] = fmt::format("The link from rank {} to", culprit);
        } else if (fault == 3) {
            plan.heavyStage = culprit / plan.ranksPerStage;
            expected = {{"stage-imbalance", fmt::format("Pipeline stage {} computes", *plan.heavyStage)},
                        {"pipeline-bubble", "The pipeline bubble"}};
        }
        CAPTURE(seed, plan.stages, plan.ranksPerStage, culprit);

        const std::vector<SimulatedRank> ranks = simulateCluster(plan);
        std::vector<CapturePtr> captures;
        captures.reserve(ranks.size());
        for (const SimulatedRank& rank : ranks)
            captures.push_back(captureOfSimulated(rank, static_cast<int>(captures.size())));
        const WholeRun run = runOfCaptures(captures);
        std::map<std::string, std::string> found = clusterFindingsOf(run);
        for (auto& [id, title] : found)
            title = expected.contains(id) ? title.substr(0, expected[id].size()) : title;
        CHECK(found == expected);
        const Cluster cluster = analyseCluster(run, run.ranks);
        REQUIRE(cluster.pairing.clocks.back());
        CHECK(std::abs(cluster.pairing.clocks.back()->offset -
                       (ranks.back().clockOffset - ranks.front().clockOffset)) < 5000);
    }
}

} // namespace npuscope::test
