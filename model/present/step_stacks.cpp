#include "present/step_stacks.h"

#include "present/step_table.h"
#include "present/wording.h"

namespace npuscope {

std::vector<double> StepStacks::heights() const
{
    std::vector<double> sums;
    sums.reserve(values.size());
    for (const std::vector<double>& step : values)
        sums.push_back(std::accumulate(step.begin(), step.end(), 0.0));
    return sums;
}

StepStacks stacksByCause(std::span<const Step> steps, const DeviceFigures* figures)
{
    const Vendor vendor = figures ? figures->device->vendor : Vendor::Gpu;
    StepStacks stacks;
    for (const Part part : allParts)
        stacks.layers.push_back({titleOf(part), colourOf(part, vendor)});
    stacks.layers.push_back(figures && isLog(*figures)
                                ? ChartLayer{Message("chart.from-log"), Colour::Accent}
                                : ChartLayer{Message("chart.no-ops"), Colour::NotRecorded});
    for (std::size_t step = 0; step < steps.size(); ++step) {
        std::vector<double>& values = stacks.values.emplace_back(stacks.layers.size());
        if (figures && figures->stepParts[step])
            std::ranges::copy(figures->stepParts[step]->time, values.begin());
        else
            values.back() = static_cast<double>(steps[step].duration);
    }
    return stacks;
}

StepStacks stacksByPhase(std::span<const Step> steps)
{
    StepStacks stacks{{{Message("phase.interval"), Colour::Input},
                       {Message("phase.forward_backward"), Colour::AiCore},
                       {Message("phase.tail"), Colour::Communication},
                       {Message("chart.no-phases"), Colour::Idle}}};
    for (const Step& step : steps) {
        const std::optional<Phases> phases = phasesOf(step);
        const std::array<Nanos, 4> times =
            phases ? std::array<Nanos, 4>{phases->interval, phases->forwardBackward, phases->tail, 0}
                   : std::array<Nanos, 4>{0, 0, 0, step.duration};
        stacks.values.emplace_back(times.begin(), times.end());
    }
    return stacks;
}

StepStacks stacksByUnit(const Placement& placement, bool counts)
{
    StepStacks stacks{.measure = counts ? StepStacks::Measure::OpCount : StepStacks::Measure::OpTime};
    for (const Unit unit : allUnits)
        stacks.layers.push_back({titleOf(unit), colourOf(unit)});
    for (const PerUnit<Tally>& units : placement.steps) {
        std::vector<double>& values = stacks.values.emplace_back();
        for (const Tally& tally : units)
            values.push_back(static_cast<double>(counts ? tally.count : tally.time));
    }
    return stacks;
}

double scaleWithoutWarmup(std::span<const double> heights, const StepTimes& times, std::size_t first,
                          std::size_t last)
{
    double steady = 0;
    double any = 0;
    for (std::size_t step = first; step < std::min(last, heights.size()); ++step) {
        any = std::max(any, heights[step]);
        if (!times.isWarmup(step))
            steady = std::max(steady, heights[step]);
    }
    return (steady == 0 || any <= steady * 1.6 ? any : steady) * 1.12;
}

} // namespace npuscope
