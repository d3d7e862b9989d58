#pragma once

#include "store/draft.h"

namespace npuscope {

/// Tells each group's purpose from its role.
void settleGroupPurposes(Capture& capture);

/// Finds the device's stage, turns `links` into ones between global ranks, and sums its waits by peer. A
/// position in a group that cannot be turned into a rank is left out.
void findPeers(Capture& capture, Device& device, std::span<const Link> links);

} // namespace npuscope
