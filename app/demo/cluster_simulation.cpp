#include "demo/cluster_simulation.h"

#include "ascend/common/device_info.h"

#include <fmt/format.h>

#include <cmath>
#include <random>

namespace npuscope {

namespace {

constexpr Nanos oneMillisecond = 1'000'000;

class ClusterSimulation {
public:
    explicit ClusterSimulation(const ClusterPlan& plan)
        : m_plan(plan), m_random(plan.seed),
          m_ranks(static_cast<std::size_t>(plan.stages) * plan.ranksPerStage),
          m_now(m_ranks.size(), 1'760'000'000'000'000'000)
    {
        formGroups();
        for (SimulatedRank& rank : m_ranks)
            rank.clockOffset = static_cast<Nanos>(m_random() % 400'000'000) - 200 * oneMillisecond;
    }

    std::vector<SimulatedRank> run() &&
    {
        for (m_step = 1; m_step <= m_plan.steps; ++m_step) {
            for (int rank = 0; rank < std::ssize(m_ranks); ++rank)
                compute(rank, 12, rank / m_plan.ranksPerStage == m_plan.heavyStage ? 1.6 : 1);
            for (const SimulatedGroup* group : m_pipelines)
                addCollective(*group, 2, "batchSendRecv", 16 << 20);
            for (int rank = 0; rank < std::ssize(m_ranks); ++rank) {
                compute(rank, 4, 1);
                if (rank == m_plan.lateRank && m_plan.lateRankIdles)
                    m_now[rank] += noisy(25 * oneMillisecond);
                else if (rank == m_plan.lateRank)
                    addOp(rank, "Sort", noisy(25 * oneMillisecond));
            }
            for (const SimulatedGroup* group : m_neighbourhoods)
                addCollective(*group, 1, "allReduce", 64 << 20);
            addCollective(*m_ranks.front().groups.front(), 0, "allReduce", 0);
        }
        return std::move(m_ranks);
    }

private:
    Nanos noisy(Nanos time) { return time * static_cast<Nanos>(970 + m_random() % 61) / 1000; }

    const SimulatedGroup* addGroup(std::string role, int first, int count, int stride)
    {
        const auto group = std::make_shared<SimulatedGroup>(SimulatedGroup{{}, std::move(role)});
        // A rank's ops must tell its groups apart by three digits.
        const auto isTaken = [&](int rank) {
            return std::ranges::any_of(m_ranks[rank].groups, [&](const auto& other) {
                return hashOfGroup(other->id) % 1000 == hashOfGroup(group->id) % 1000;
            });
        };
        for (int index = 0; index < count; ++index)
            group->ranks.push_back(first + index * stride);
        do
            group->id = "group_name_" + std::to_string(m_groupCount++);
        while (std::ranges::any_of(group->ranks, isTaken));
        for (const int rank : group->ranks)
            m_ranks[rank].groups.push_back(group);
        return group.get();
    }

    void formGroups()
    {
        addGroup("default_group", 0, static_cast<int>(m_ranks.size()), 1);
        for (int stage = 0; stage < m_plan.stages; ++stage) {
            for (int first = 0, size = 0; first < m_plan.ranksPerStage; first += size) {
                // Nine become seven and two, so that none is left alone.
                const int left = m_plan.ranksPerStage - first;
                size = left == 9 ? 7 : std::min(left, 8);
                m_neighbourhoods.push_back(addGroup("dp", stage * m_plan.ranksPerStage + first, size, 1));
            }
        }
        for (int first = 0; m_plan.stages > 1 && first < m_plan.ranksPerStage; ++first)
            m_pipelines.push_back(addGroup("pp", first, m_plan.stages, m_plan.ranksPerStage));
    }

    SimulatedOp& addOp(int rank, const std::string& type, Nanos duration)
    {
        const Nanos start = m_now[rank] + m_ranks[rank].clockOffset;
        m_now[rank] += duration + noisy(20'000);
        return m_ranks[rank].ops.emplace_back(SimulatedOp{m_step, type, type, {start, start + duration}});
    }

    void compute(int rank, int layers, double scale)
    {
        for (int layer = 0; layer < layers; ++layer) {
            addOp(rank, "MatMulV2", noisy(std::llround(3 * oneMillisecond * scale)));
            addOp(rank, "FlashAttentionScore", noisy(std::llround(1.5 * oneMillisecond * scale)));
            addOp(rank, "RmsNorm", noisy(oneMillisecond / 2));
        }
    }

    /// The time for `bytes` from each position of a group of neighbours to each other one.
    std::vector<Link> linksFrom(const SimulatedGroup& group, int source, std::int64_t bytes)
    {
        constexpr std::int64_t bytesPerNanosecond = 19;
        const int size = static_cast<int>(group.ranks.size());
        std::vector<Link> links;
        for (int target = 0; target < size; ++target) {
            const bool isSlow = group.ranks[source] == m_plan.slowLinkSource && target == (source + 1) % size;
            if (target != source)
                links.push_back({fmt::format("{:03}", hashOfGroup(group.id) % 1000), "allreduce", source,
                                 target, "HCCS", bytes, noisy(bytes / bytesPerNanosecond) * (isSlow ? 4 : 1)});
        }
        return links;
    }

    /// All members end together, once the last has arrived and the slowest link is done. `index` is the group's
    /// place in each member's list.
    void addCollective(const SimulatedGroup& group, std::size_t index, const std::string& kind,
                       std::int64_t bytes)
    {
        Nanos arrival = 0;
        std::vector<SimulatedOp> moved(group.ranks.size());
        for (int position = 0; position < std::ssize(group.ranks); ++position) {
            SimulatedRank& rank = m_ranks[group.ranks[position]];
            arrival = std::max(arrival, m_now[group.ranks[position]]);
            if (group.role == "dp" && rank.links.empty())
                rank.links = linksFrom(group, position, bytes);
            const std::vector<Link> toOneStage{{.bytes = bytes, .time = bytes / 20}};
            const std::vector<Link>& links = group.role == "dp" ? rank.links : toOneStage;
            for (const Link& link : links) {
                moved[position].bytes += link.bytes;
                moved[position].transit = std::max(moved[position].transit, link.time);
                moved[position].linkTime += link.time;
            }
        }
        const Nanos end = arrival + std::ranges::max(moved, {}, &SimulatedOp::transit).transit;
        for (std::size_t position = 0; position < moved.size(); ++position) {
            const int rank = group.ranks[position];
            SimulatedOp& op = addOp(rank, "hcom_" + kind + "_", end + noisy(30'000) - m_now[rank]);
            op = {m_step,
                  fmt::format("{}_{:03}_{}_1", op.type, hashOfGroup(group.id) % 1000, m_step),
                  op.type,
                  op.range,
                  index,
                  moved[position].bytes,
                  moved[position].transit,
                  moved[position].linkTime};
        }
    }

    ClusterPlan m_plan;
    std::mt19937 m_random;
    std::vector<SimulatedRank> m_ranks;
    /// The present time of each rank, on the common clock.
    std::vector<Nanos> m_now;
    std::vector<const SimulatedGroup*> m_neighbourhoods;
    std::vector<const SimulatedGroup*> m_pipelines;
    int m_groupCount = 0;
    int m_step = 0;
};

} // namespace

std::vector<SimulatedRank> simulateCluster(const ClusterPlan& plan)
{
    return ClusterSimulation(plan).run();
}

} // namespace npuscope
