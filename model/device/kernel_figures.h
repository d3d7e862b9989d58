#pragma once

#include "ops/families.h"
#include "store/capture.h"

namespace npuscope {

/// One figure over the cores that have it.
struct OverCores {
    double mean = 0;
    double lowest = 0;
    double highest = 0;
};

struct PipeFigures {
    Pipe pipe = Pipe::Cube;
    /// These are means over the cores.
    double share = 0;
    std::optional<Nanos> time;
    std::optional<double> blocked;
};

/// The cores of one kind in one launch.
struct CoreGroup {
    Unit unit = Unit::AiCore;
    /// It is unknown where a chip gives one set of figures for all its cores.
    std::optional<std::int64_t> count;
    OverCores time;
    /// The pipelines that were recorded, busiest first.
    std::vector<PipeFigures> pipes{};
    std::array<std::optional<OverCores>, coreRatioKeys.size()> ratios{};
    /// The means over the cores.
    std::array<PathTraffic, dataPathKeys.size()> traffic{};
};

struct NamedCoreRun : CoreRun {
    std::string name;
};

/// One kernel of a kernel test. All but `launchCount` and `totalTime` is about its longest launch.
struct KernelFigures {
    std::string name;
    Unit unit = Unit::Other;
    std::int64_t launchCount = 0;
    Nanos totalTime = 0;
    Nanos duration = 0;
    KernelLaunch launch{};
    /// Whether the pipelines were recorded, and not only the few that another table repeats.
    bool hasAllPipelines = false;
    /// The pipeline that limits the kernel.
    std::optional<Pipe> bound{};
    /// The kind of core that works longest comes first.
    std::vector<CoreGroup> groups{};
    /// The cores are in the recorded order. There are none where no group has a count.
    std::vector<NamedCoreRun> cores{};
};

using KernelsPtr = std::shared_ptr<const std::vector<KernelFigures>>;

/// The kernels of a kernel test, by falling total time. `families` has an entry for each op.
std::vector<KernelFigures> measureKernels(const DeviceRef& device, std::span<const Family> families);

} // namespace npuscope
