#include "store/capture.h"

namespace npuscope {

void addNote(CaptureFacts& capture, Message note)
{
    if (std::ranges::find(capture.notes, note) == capture.notes.end())
        capture.notes.push_back(std::move(note));
}

void addAverages(CaptureFacts& capture, Device& device, OpTable averages)
{
    device.opsAreAverages = device.ops.empty();
    if (device.opsAreAverages) {
        device.ops = std::move(averages);
        addNote(capture, Message("note.averages-only"));
    } else {
        device.averagesBesideOps = std::move(averages);
    }
}

const ProcessGroup* groupOf(const Capture& capture, const Collective& collective)
{
    const auto found =
        std::ranges::find(capture.groups, capture.strings[collective.group], &ProcessGroup::name);
    return found == capture.groups.end() ? nullptr : &*found;
}

bool isBetweenStages(const DeviceRef& device, const Collective& collective)
{
    if (!isPointToPoint(collective.kind))
        return false;
    const ProcessGroup* group = groupOf(*device.capture, collective);
    return group && group->purpose == GroupPurpose::Pipeline;
}

const Collective* collectiveOf(const Device& device, Row op)
{
    const auto found = std::ranges::lower_bound(device.collectives, op, {}, &Collective::op);
    return found != device.collectives.end() && found->op == op ? &*found : nullptr;
}

std::vector<int> peersOf(const DeviceRef& device, const Collective& collective)
{
    if (collective.peer)
        return {*collective.peer};
    const ProcessGroup* group = groupOf(*device.capture, collective);
    if (!group || !device->rank)
        return {};
    std::vector<int> peers = group->ranks.listed();
    std::erase(peers, *device->rank);
    // A send or receive has one partner, which only a group of two tells.
    if (isPointToPoint(collective.kind) && peers.size() > 1)
        return {};
    return peers;
}

void keepOnlyDevices(Capture& capture, std::vector<Device> devices)
{
    capture.devices = std::move(devices);
    const auto isGone = [&](std::optional<int> id) {
        return id && std::ranges::find(capture.devices, *id, &Device::id) == capture.devices.end();
    };
    // Tracks are referred to by their index, so they stay, empty.
    for (Track& track : capture.tracks) {
        if (isGone(track.device))
            track.slices = {};
    }
    std::erase_if(capture.flows, [&](const Flow& flow) {
        return isGone(capture.tracks[flow.fromTrack].device) || isGone(capture.tracks[flow.toTrack].device);
    });
    std::erase_if(capture.counters, [&](const Counter& counter) { return isGone(counter.device); });
}

} // namespace npuscope
