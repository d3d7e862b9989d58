#include "findings/outline.h"

#include "findings/diagnose.h"

namespace npuscope {

NewCapture outlineCapture(const CapturePtr& whole, const Run& run)
{
    auto brief = std::make_shared<Capture>();
    static_cast<CaptureFacts&>(*brief) = *whole;

    for (const Device& device : whole->devices) {
        const auto figures = std::make_shared<const DeviceFigures>(DeviceRef{whole, &device});
        auto outline = std::make_shared<DeviceOutline>(DeviceOutline{*figures, checkOpRules(run, figures)});

        Device& kept = brief->devices.emplace_back();
        static_cast<DeviceFacts&>(kept) = device;
        kept.memory = {.peakBytes = device.memory.peakBytes, .capacityBytes = device.memory.capacityBytes};
        kept.outline = std::move(outline);
        if (!device.memory.peakIsOfProcess())
            kept.memory.allocated.add(device.memory.allocated.time.front(),
                                      device.memory.allocated.value.front());
        const OpTable& ops = device.ops;
        for (const Collective& each : device.collectives)
            kept.collectives.push_back({kept.ops.append({.duration = ops.duration[each.op]}), each.kind});
    }
    return brief;
}

} // namespace npuscope
