#pragma once

#include "base/message.h"
#include "hotspots/placement.h"
#include "present/palette.h"

namespace npuscope {

struct ChartLayer {
    Message title;
    Colour colour = Colour::Accent;
};

/// A chart with a stacked bar for each step.
struct StepStacks {
    std::vector<ChartLayer> layers;
    /// For each step, a value for each layer.
    std::vector<std::vector<double>> values;
    enum class Measure : std::uint8_t { StepTime, OpTime, OpCount };
    Measure measure = Measure::StepTime;

    /// The height of each step's bar.
    std::vector<double> heights() const;
};

/// `figures` is null for steps that only the host marked.
StepStacks stacksByCause(std::span<const Step> steps, const DeviceFigures* figures);
StepStacks stacksByPhase(std::span<const Step> steps);
/// Summed op time on each unit, or the number of ops.
StepStacks stacksByUnit(const Placement& placement, bool counts);

/// The top of the scale for the steps from `first` to before `last`. Warm-up would flatten all other steps, so
/// it may run off the scale.
double scaleWithoutWarmup(std::span<const double> heights, const StepTimes& times, std::size_t first,
                          std::size_t last);

} // namespace npuscope
