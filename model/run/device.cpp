#include "run/device.h"

namespace npuscope {

void coverStepsWithOps(Device& device)
{
    for (Step& step : device.steps)
        step.covered = step.start && device.ops.firstFrom(*step.start) < device.ops.firstFrom(step.range().end);
}

} // namespace npuscope
