#include "findings/outline.h"

#include "findings/diagnose.h"

namespace npuscope {

NewCapture outlineCapture(const CapturePtr& whole, const Run& run)
{
    auto brief = std::make_shared<Capture>();
    static_cast<CaptureFacts&>(*brief) = *whole;
    PerString copied(whole->strings, [&](std::string_view text) { return brief->strings.intern(text); });
    for (const Device& device : whole->devices) {
        const auto figures = std::make_shared<const DeviceFigures>(DeviceRef{whole, &device});
        auto outline = std::make_shared<DeviceOutline>(DeviceOutline{*figures, checkOpRules(run, figures)});
        for (TypeTally& type : outline->totals.types)
            type.type = brief->strings[brief->strings.intern(type.type)];

        Device& kept = brief->devices.emplace_back(Device{
            .id = device.id,
            .rank = device.rank,
            .vendor = device.vendor,
            .name = device.name,
            .steps = device.steps,
            .memory = {.peakBytes = device.memory.peakBytes, .capacityBytes = device.memory.capacityBytes},
            .outline = std::move(outline)});
        if (!device.memory.peakIsOfProcess())
            kept.memory.allocated.add(device.memory.allocated.time.front(),
                                      device.memory.allocated.value.front());
        const OpTable& ops = device.ops;
        for (Row row = 0; row < ops.size(); ++row) {
            if (ops.unit[row] == Unit::Communication)
                kept.ops.append(
                    {ops.start[row], ops.duration[row], {}, copied(ops.type[row]), Unit::Communication});
        }
    }
    return brief;
}

} // namespace npuscope
