#include "cluster/cluster.h"
#include "job/digesting.h"
#include "present/catalogue.h"
#include "present/cluster_tables.h"
#include "saved/saved_writer.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/simulated_job.h"
#include "support/whole_run.h"

#include <fmt/format.h>

#include <random>

namespace npuscope::test {

namespace {

/// The titles of the findings that span ranks and are no symptoms, by id.
std::map<std::string, std::string> clusterTitlesOf(const Diagnosis& diagnosis)
{
    std::map<std::string, std::string> titles;
    for (const Finding& finding : diagnosis.findings) {
        if (finding.topic == Topic::Ranks && finding.explainedBy.empty())
            titles[finding.id] = inEnglish(finding.title);
    }
    return titles;
}

/// The types of the ops that the finding of a pipeline bubble points to.
Lines bubbleOpTypesOf(const WholeRun& run, const Diagnosis& diagnosis)
{
    const auto bubble = std::ranges::find(diagnosis.findings, "pipeline-bubble", &Finding::id);
    if (bubble == diagnosis.findings.end())
        return {};
    const DeviceRef device = run.devices().at(bubble->device);
    Lines types;
    types.reserve(bubble->ops.size());
    for (const Row row : bubble->ops)
        types.emplace_back(device.text(device->ops.type[row]));
    return types;
}

/// Joins neighbouring compute ops of one step into one, which leaves the collectives as they are.
void joinComputeOps(SimulatedRank& rank)
{
    std::vector<SimulatedOp> ops;
    for (SimulatedOp& op : rank.ops) {
        if (!op.group && !ops.empty() && !ops.back().group && ops.back().step == op.step)
            ops.back().range.end = op.range.end;
        else
            ops.push_back(std::move(op));
    }
    rank.ops = std::move(ops);
}

} // namespace

TEST_CASE("in 200 simulated jobs each planted fault is named, and nothing else", "[app][bulk]")
{
    std::mt19937 random(14);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
        const std::uint32_t fault = seed % 4;
        ClusterPlan plan{.seed = seed, .stages = fault == 3 ? 2 << below(2) : 1 << below(3)};
        // Each fault comes in the largest and the smallest job. Most other jobs are small, which is quicker.
        int wanted = 4 + below(1 << (1 + below(seed < 60 ? 8 : 5))) * 252 / 256;
        if (seed < 8)
            wanted = seed < 4 ? 256 : 4;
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
        const Diagnosis diagnosis = run.findings();
        std::map<std::string, std::string> found = clusterTitlesOf(diagnosis);
        for (auto& [id, title] : found)
            title = expected.contains(id) ? title.substr(0, expected[id].size()) : title;
        CHECK(found == expected);
        // Each step has one send and receive between stages.
        CHECK(bubbleOpTypesOf(run, diagnosis) == Lines(fault == 3 ? plan.steps : 0, "hcom_batchSendRecv_"));
        const Cluster& cluster = *diagnosis.cluster;
        REQUIRE(cluster.pairing.clocks.back());
        CHECK(std::abs(cluster.pairing.clocks.back()->offset -
                       (ranks.back().clockOffset - ranks.front().clockOffset)) < 5000);
    }
}

TEST_CASE("the digest of very many collectives stays under 100 KB, and gives the same tables", "[app][bulk]")
{
    // Ten steps, each of 700 simulated ones. That is over four times the collectives that a digest keeps.
    constexpr int merged = 700;
    std::vector<SimulatedRank> ranks =
        simulateCluster({.stages = 2, .ranksPerStage = 2, .steps = 10 * merged, .lateRank = 1});
    const bool recordsTransit = GENERATE(true, false);
    std::vector<CapturePtr> captures;
    std::vector<CapturePtr> digests;
    for (SimulatedRank& rank : ranks) {
        joinComputeOps(rank);
        const int firstStep = rank.ops.front().step;
        for (SimulatedOp& op : rank.ops) {
            op.step = (op.step - firstStep) / merged;
            if (!recordsTransit)
                op.transit = op.linkTime = 0;
        }
        captures.push_back(captureOfSimulated(rank, static_cast<int>(captures.size())));
        digests.push_back(digestOf(captures.back(), {}));
    }
    REQUIRE(captures.front()->devices.front().collectives.size() >= 21'000);
    std::size_t bytes = 0;
    Progress progress;
    writeDigest(*digests.front(), {}, progress, [&](std::string_view part) { bytes += part.size(); });
    // At this size for each collective, 60,000 of them take under 100 KB.
    CHECK(bytes < 35'000);

    const WholeRun whole = runOfCaptures(captures);
    const WholeRun digested = runOfCaptures(digests);
    const Cluster expected = analyseCluster(whole, whole.ranks);
    const Cluster found = analyseCluster(digested, digested.ranks);
    CHECK(clusterTable(found, ClusterTable::Ranks).rows == clusterTable(expected, ClusterTable::Ranks).rows);
    REQUIRE(found.late);
    CHECK(found.late->rank == 1);
    if (recordsTransit) {
        CHECK(clusterTable(found, ClusterTable::Collectives).rows ==
              clusterTable(expected, ClusterTable::Collectives).rows);
    } else {
        // What needs every call paired is left unsaid.
        CHECK(found.waits.empty());
        CHECK_FALSE(found.byGroup.front().transfer);
    }
}

TEST_CASE("an exchange between stages has the other stage's exchange as its partner", "[app]")
{
    std::vector<CapturePtr> captures;
    for (const SimulatedRank& rank : simulateCluster({.stages = 2, .ranksPerStage = 2}))
        captures.push_back(captureOfSimulated(rank, static_cast<int>(captures.size())));
    const WholeRun run = runOfCaptures(captures);
    const Cluster cluster = analyseCluster(run, run.ranks);
    REQUIRE(isPointToPoint(run.ranks[1]->collectives[3].kind));
    const std::vector<PairedCall::Member> partners =
        partnersOf(run.ranks, cluster.groups, cluster.pairing, 1, 3);
    REQUIRE(partners.size() == 2);
    CHECK(std::pair(partners[1].rank, partners[1].exchange) == std::pair<std::size_t, std::size_t>(3, 3));
}

} // namespace npuscope::test
