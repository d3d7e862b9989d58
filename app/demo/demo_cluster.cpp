#include "demo/demo_cluster.h"

#include "ascend/common/device_info.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace npuscope {

namespace {

using OrderedJson = nlohmann::ordered_json;

double inMillions(std::int64_t amount)
{
    return static_cast<double>(amount) / 1e6;
}

std::string_view coreNameOf(const SimulatedOp& op)
{
    if (op.group)
        return "COMMUNICATION";
    if (op.type == "MatMulV2")
        return "AI_CORE";
    return op.type == "FlashAttentionScore" ? "MIX_AIC" : "AI_VECTOR_CORE";
}

std::string kernelDetailsOf(const SimulatedRank& rank, int device)
{
    std::string text = "Step Id,Device_id,Stream ID,Name,Type,Accelerator Core,Start Time(us),Duration(us)\n";
    for (const SimulatedOp& op : rank.ops) {

        text +=
            fmt::format("{},{},{},{},{},{},{},{}\n", op.step, device, op.group ? "N/A" : "2", op.name, op.type,
                        coreNameOf(op), exactMicros(op.range.start), exactMicros(op.range.length()));
    }
    return text;
}

std::string transfersOf(const SimulatedRank& rank)
{
    OrderedJson json;
    for (const SimulatedOp& op : rank.ops) {
        if (!op.group)
            continue;
        const SimulatedGroup& group = *rank.groups[*op.group];
        const OrderedJson moved{{"Transit Size(MB)", inMillions(op.bytes)},
                                {"Transit Time(ms)", inMillions(op.linkTime)}};
        json[fmt::format("step{}", op.step)][group.role == "pp" ? "p2p" : "collective"]
            [fmt::format("{}@{}", op.name, hashOfGroup(group.id))] = {
                {"Communication Time Info",
                 {{"Start Timestamp(us)", op.range.start / 1000},
                  {"Elapse Time(ms)", inMillions(op.range.length())},
                  {"Transit Time(ms)", inMillions(op.transit)}}},
                {"Communication Bandwidth Info", {{"HCCS", moved}, {"SDMA", moved}}}};
    }
    return json.dump();
}

std::string linkMatrixOf(const SimulatedRank& rank, int steps)
{
    OrderedJson json;
    for (int step = 1; step <= steps; ++step) {
        for (const Link& link : rank.links)
            json[fmt::format("step{}", step)]["collective"]
                [fmt::format("{}-total@{}", link.kind, hashOfGroup(rank.groups[1]->id))][fmt::format(
                    "{}-{}", link.source, link.target)] = {{"Transport Type", link.transport},
                                                           {"Transit Size(MB)", inMillions(link.bytes)},
                                                           {"Transit Time(ms)", inMillions(link.time)}};
    }
    return json.dump();
}

std::string metadataOf(const SimulatedRank& rank, int number)
{
    OrderedJson json{
        {"synthetic", true},
        {"distributed_args", {{"rank", number}, {"world_size", rank.groups.front()->ranks.size()}}}};
    for (const auto& group : rank.groups)
        json["parallel_group_info"][group->id] = {{"group_name", group->role}, {"global_ranks", group->ranks}};
    return json.dump();
}

} // namespace

DemoFiles demoClusterFiles(const ClusterPlan& plan)
{
    DemoFiles files;
    const std::vector<SimulatedRank> ranks = simulateCluster(plan);
    for (int number = 0; number < std::ssize(ranks); ++number) {
        const SimulatedRank& rank = ranks[number];
        const std::string folder = fmt::format("rank_{}_ascend_pt/", number);
        const auto add = [&](const std::string& name, std::string content) {
            files.insert(files.end(), {folder + name, std::move(content)});
        };
        add(fmt::format("profiler_info_{}.json", number), OrderedJson{{"rank_id", number}}.dump());
        add("profiler_metadata.json", metadataOf(rank, number));
        add("ASCEND_PROFILER_OUTPUT/kernel_details.csv", kernelDetailsOf(rank, number % 8));
        add("ASCEND_PROFILER_OUTPUT/communication.json", transfersOf(rank));
        add("ASCEND_PROFILER_OUTPUT/communication_matrix.json", linkMatrixOf(rank, plan.steps));
    }
    return files;
}

} // namespace npuscope
