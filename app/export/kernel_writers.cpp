#include "export/kernel_writers.h"

#include <cmath>

namespace npuscope {

namespace {

void addPipeline(JsonValue& json, const PipeFigures& pipe)
{
    JsonValue& entry = json["pipelines"][std::string(keyOf(pipe.pipe))] = {{"busy_share", pipe.share}};
    setIfKnown(entry, "busy_ns", pipe.time);
    setIfKnown(entry, "blocked_share", pipe.blocked);
}

void addTraffic(JsonValue& json, std::span<const PathTraffic> paths)
{
    for (std::size_t path = 0; path < paths.size(); ++path) {
        const PathTraffic& traffic = paths[path];
        if (!traffic.isKnown())
            continue;
        JsonValue& entry = json["paths"][std::string(dataPathKeys[path])];
        setIfKnown(entry, "gb_per_second", traffic.rate);
        if (traffic.bytes)
            entry["bytes"] = std::llround(*traffic.bytes);
        setIfKnown(entry, "usage", traffic.usage);
    }
}

JsonValue coreGroupAsJson(const CoreGroup& group)
{
    JsonValue json{{"unit", keyOf(group.unit)}};
    setIfKnown(json, "count", group.count);
    json.update({{"mean_ns", std::llround(group.time.mean)},
                 {"min_ns", std::llround(group.time.lowest)},
                 {"max_ns", std::llround(group.time.highest)}});
    for (const PipeFigures& pipe : group.pipes)
        addPipeline(json, pipe);
    for (std::size_t ratio = 0; ratio < coreRatioKeys.size(); ++ratio) {
        if (const std::optional<OverCores>& figure = group.ratios[ratio])
            json["ratios"][std::string(coreRatioKeys[ratio])] = {
                {"mean", figure->mean}, {"min", figure->lowest}, {"max", figure->highest}};
    }
    addTraffic(json, group.traffic);
    return json;
}

JsonValue coreAsJson(const NamedCoreRun& core)
{
    JsonValue json{
        {"block", core.block}, {"core", core.name}, {"unit", keyOf(core.unit)}, {"duration_ns", core.time}};
    for (const Pipe pipe : allPipes) {
        if (const std::optional<double> share = core.pipes[pipe])
            addPipeline(json,
                        {pipe, *share, core.pipeTimes[static_cast<std::size_t>(pipe)], core.blocked[pipe]});
    }
    for (std::size_t ratio = 0; ratio < coreRatioKeys.size(); ++ratio) {
        if (core.ratios[ratio])
            json["ratios"][std::string(coreRatioKeys[ratio])] = *core.ratios[ratio];
    }
    addTraffic(json, core.traffic);
    return json;
}

} // namespace

JsonValue kernelsAsJson(std::span<const KernelFigures> kernels)
{
    JsonValue all = JsonValue::array();
    for (const KernelFigures& kernel : kernels) {
        JsonValue json{{"name", kernel.name},
                       {"unit", keyOf(kernel.unit)},
                       {"launches", kernel.launchCount},
                       {"time_ns", kernel.totalTime},
                       {"duration_ns", kernel.duration}};
        setIfKnown(json, "block_dim", kernel.launch.blocks);
        setIfKnown(json, "megahertz", kernel.launch.megahertz);
        setIfKnown(json, "rated_megahertz", kernel.launch.ratedMegahertz);
        for (const CoreGroup& group : kernel.groups)
            json["core_kinds"].push_back(coreGroupAsJson(group));
        for (const NamedCoreRun& core : kernel.cores)
            json["cores"].push_back(coreAsJson(core));
        all.push_back(std::move(json));
    }
    return all;
}

} // namespace npuscope
