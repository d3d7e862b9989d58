#include "device/kernel_figures.h"

#include "device/efficiency.h"

#include <cmath>
#include <map>

namespace npuscope {

namespace {

/// `figureOf` gives an optional number. The result is unknown if no core has one.
template <class FigureOf>
std::optional<OverCores> overCores(std::span<const CoreRun* const> cores, FigureOf figureOf)
{
    std::vector<double> values;
    for (const CoreRun* core : cores) {
        if (const auto value = figureOf(*core))
            values.push_back(static_cast<double>(*value));
    }
    if (values.empty())
        return std::nullopt;
    const auto [lowest, highest] = std::ranges::minmax(values);
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    return OverCores{std::clamp(sum / static_cast<double>(values.size()), lowest, highest), lowest, highest};
}

template <class FigureOf>
std::optional<double> meanOverCores(std::span<const CoreRun* const> cores, FigureOf figureOf)
{
    const std::optional<OverCores> figure = overCores(cores, figureOf);
    return figure ? std::optional(figure->mean) : std::nullopt;
}

std::vector<PipeFigures> pipesOfCores(std::span<const CoreRun* const> cores)
{
    std::vector<PipeFigures> pipes;
    for (const Pipe pipe : allPipes) {
        const auto share = meanOverCores(cores, [&](const CoreRun& core) { return core.pipes[pipe]; });
        if (!share)
            continue;
        PipeFigures& figures = pipes.emplace_back(PipeFigures{pipe, *share});
        const auto index = static_cast<std::size_t>(pipe);
        if (const auto time = meanOverCores(cores, [&](const CoreRun& core) { return core.pipeTimes[index]; }))
            figures.time = std::llround(*time);
        figures.blocked = meanOverCores(cores, [&](const CoreRun& core) { return core.blocked[pipe]; });
    }
    std::ranges::stable_sort(pipes, std::greater(), &PipeFigures::share);
    return pipes;
}

CoreGroup groupOfCores(std::span<const CoreRun* const> cores)
{
    CoreGroup group{.unit = cores.front()->unit,
                    .time = *overCores(cores, [](const CoreRun& core) { return std::optional(core.time); }),
                    .pipes = pipesOfCores(cores)};
    if (cores.size() > 1 || cores.front()->core != StringId::None)
        group.count = std::ssize(cores);
    for (std::size_t ratio = 0; ratio < group.ratios.size(); ++ratio)
        group.ratios[ratio] = overCores(cores, [&](const CoreRun& core) { return core.ratios[ratio]; });
    for (std::size_t path = 0; path < group.traffic.size(); ++path) {
        for (const auto member : {&PathTraffic::rate, &PathTraffic::bytes, &PathTraffic::usage})
            group.traffic[path].*member =
                meanOverCores(cores, [&](const CoreRun& core) { return core.traffic[path].*member; });
    }
    return group;
}

std::optional<Pipe> boundOfGroups(std::span<const CoreGroup> groups, Family family)
{
    PipeRatios ratios;
    for (const CoreGroup& group : groups) {
        for (const PipeFigures& pipe : group.pipes)
            ratios.raise(pipe.pipe, pipe.share);
    }
    const std::optional<Pipe> busiest = ratios.busiest();
    if (!busiest)
        return std::nullopt;
    // The rule for any op weighs only some pipelines, and here all of them are in view.
    if (const std::optional<Pipe> bound = boundByCounters(ratios, family);
        bound == Pipe::Cube || bound == busiest)
        return bound;
    constexpr double leastLimitingShare = 0.8;
    return ratios[*busiest] >= leastLimitingShare ? busiest : std::nullopt;
}

/// The table of arithmetic has only the cube and the vector unit, and that of memory only the transfers.
bool hasAllPipelines(const CoreGroup& group)
{
    const auto has = [&](Pipe pipe) { return std::ranges::count(group.pipes, pipe, &PipeFigures::pipe) > 0; };
    return has(Pipe::Scalar) || (has(Pipe::Load) && (has(Pipe::Cube) || has(Pipe::Vector)));
}

void describeLongestLaunch(KernelFigures& kernel, const DeviceRef& device)
{
    const Row op = kernel.launch.op;
    kernel.unit = device->ops.unit[op];
    const auto launches = std::ranges::equal_range(device->kernelLaunches, op, {}, &KernelLaunch::op);
    if (!launches.empty())
        kernel.launch = launches.front();
    const std::span<const CoreRun> runs = coreRunsOf(*device.device, op);
    std::map<Unit, std::vector<const CoreRun*>> byUnit;
    for (const CoreRun& run : runs)
        byUnit[run.unit].push_back(&run);
    for (const auto& [unit, cores] : byUnit)
        kernel.groups.push_back(groupOfCores(cores));
    std::ranges::stable_sort(kernel.groups, std::greater(),
                             [](const CoreGroup& group) { return group.time.mean; });
    if (kernel.groups.empty() || !kernel.groups.front().count)
        return;
    for (const CoreRun& run : runs)
        kernel.cores.push_back({run, std::string(device.text(run.core))});
}

} // namespace

std::vector<KernelFigures> measureKernels(const DeviceRef& device, std::span<const Family> families)
{
    const OpTable& ops = device->ops;
    std::vector<KernelFigures> kernels;
    std::map<StringId, std::size_t> indexOfName;
    for (Row op = 0; op < ops.size(); ++op) {
        const auto [entry, isNew] = indexOfName.try_emplace(ops.name[op], kernels.size());
        if (isNew)
            kernels.push_back({.name = std::string(device.text(ops.name[op]))});
        KernelFigures& kernel = kernels[entry->second];
        ++kernel.launchCount;
        kernel.totalTime += ops.duration[op];
        if (isNew || ops.duration[op] > kernel.duration) {
            kernel.duration = ops.duration[op];
            kernel.launch.op = op;
        }
    }
    for (KernelFigures& kernel : kernels) {
        describeLongestLaunch(kernel, device);
        kernel.hasAllPipelines = !kernel.groups.empty() && hasAllPipelines(kernel.groups.front());
        if (kernel.hasAllPipelines)
            kernel.bound = boundOfGroups(kernel.groups, families[kernel.launch.op]);
    }
    std::ranges::stable_sort(kernels, std::greater(), &KernelFigures::totalTime);
    return kernels;
}

} // namespace npuscope
