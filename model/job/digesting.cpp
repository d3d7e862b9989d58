#include "job/digesting.h"

#include "job/rank_summary.h"

namespace npuscope {

namespace {

Device digestOfDevice(const DeviceRef& whole, StringPool& strings)
{
    const RankPtr summary = summariseRank(DeviceFigures(whole), {});
    Device device;
    static_cast<DeviceFacts&>(device) = *whole.device;
    const auto copied = [&](StringId id) { return strings.intern(whole.text(id)); };
    const OpTable& ops = whole->ops;
    for (Collective collective : whole->collectives) {
        const Row row = collective.op;
        collective.op =
            device.ops.append({.start = ops.isTimed(row) ? std::optional(ops.start[row]) : std::nullopt,
                               .duration = ops.duration[row],
                               .name = copied(ops.name[row]),
                               .type = copied(ops.type[row]),
                               .unit = Unit::Communication});
        collective.group = copied(collective.group);
        device.collectives.push_back(collective);
    }
    device.links = whole->links;
    device.reportedSteps = whole->reportedSteps;
    device.memory.peakBytes = whole->memory.peakBytes;
    device.memory.capacityBytes = whole->memory.capacityBytes;
    device.digest =
        Digest{summary->opCount, summary->split, {}, summary->computeCosts, summary->idleCosts, summary->waits};
    if (summary->split)
        std::ranges::copy(summary->typicalParts.value_or(Parts()).time,
                          std::back_inserter(device.digest->typicalParts));
    return device;
}

} // namespace

NewCapture digestOf(const CapturePtr& whole)
{
    const auto digest = std::make_shared<Capture>();
    static_cast<CaptureFacts&>(*digest) = *whole;
    digest->omitsOps = true;
    if (const Message note("note.digest"); std::ranges::count(digest->notes, note) == 0)
        digest->notes.push_back(note);
    for (const Device& device : whole->devices)
        digest->devices.push_back(digestOfDevice({whole, &device}, digest->strings));
    std::erase_if(digest->groups, [&](const ProcessGroup& group) {
        return group.purpose == GroupPurpose::Other && digest->strings.find(group.name) == StringId::None;
    });
    return digest;
}

} // namespace npuscope
