#include "store/device.h"

namespace npuscope {

void coverStepsWithOps(Device& device)
{
    for (Step& step : device.steps)
        step.covered = step.start && device.ops.firstFrom(*step.start) < device.ops.firstFrom(step.range().end);
}

void coverLoggedSteps(Device& device)
{
    coverStepsWithOps(device);
    std::vector<Step>& steps = device.steps;
    if (const auto last =
            std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) { return step.covered; });
        last != steps.rend() && last != steps.rbegin())
        last->covered = false;
}

Message placeOf(const DeviceFacts& device)
{
    return device.rank ? Message("device.rank-and-id", *device.rank, device.id)
                       : Message("device.id", device.id);
}

} // namespace npuscope
