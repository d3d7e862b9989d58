#pragma once

#include "store/capture.h"

namespace npuscope {

/// Tells each group's purpose from its role.
void settleGroupPurposes(Capture& capture);

/// Finds the device's stage, turns its links into ones between global ranks, and sums its waits by peer. A
/// position in a group that cannot be turned into a rank is left out.
void findPeers(Capture& capture, Device& device);

} // namespace npuscope
