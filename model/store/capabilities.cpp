#include "store/capabilities.h"

namespace npuscope {

Capabilities::Capabilities(const DeviceRef& device)
{
    const OpTable& ops = device->ops;
    set(Capability::Ops, !ops.empty());
    set(Capability::ComputeOps, !device->hasOnlyCollectives() || ops.holdsTotals());
    set(Capability::SingleOps, !ops.holdsTotals());
    set(Capability::Timeline, ops.timedCount() > 0 && !device->hasOnlyCollectives());
    set(Capability::IdleTime, has(Capability::Timeline) && !device.capture->omitsOps);
    set(Capability::IdleCauses, has(Capability::IdleTime) && !device.capture->lacksCauses);
    set(Capability::StepTable, !device->reportedSteps.empty());
    set(Capability::AllCollectives, !device->digest || device->digest->leftOut.empty());
    set(Capability::CoreRuns, !device->coreRuns.empty());
    set(Capability::KernelTest, has(Capability::CoreRuns) || !device->kernelLaunches.empty());
    set(Capability::Memory, device->memory.peakBytes || !device->memory.reserved.time.empty());
}

} // namespace npuscope
