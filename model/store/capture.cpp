#include "store/capture.h"

namespace npuscope {

const ProcessGroup* groupOf(const Capture& capture, const Collective& collective)
{
    const auto found =
        std::ranges::find(capture.groups, capture.strings[collective.group], &ProcessGroup::name);
    return found == capture.groups.end() ? nullptr : &*found;
}

std::vector<int> peersOf(const DeviceRef& device, const Collective& collective)
{
    if (collective.peer)
        return {*collective.peer};
    const ProcessGroup* group = groupOf(*device.capture, collective);
    if (!group || !device->rank)
        return {};
    std::vector<int> peers = group->ranks;
    std::erase(peers, *device->rank);
    // A send or receive has one partner, which only a group of two tells.
    const bool isPointToPoint =
        collective.kind >= CollectiveKind::Send && collective.kind <= CollectiveKind::SendReceive;
    return isPointToPoint && peers.size() > 1 ? std::vector<int>() : peers;
}

} // namespace npuscope
