#pragma once

#include "device/op_group.h"

namespace npuscope {

/// The device that the others wait for: the one with most time outside communication.
struct SlowRank {
    std::size_t device = 0;
    /// Beyond the mean of the others.
    Nanos excess = 0;
};

/// Nothing unless two devices have a typical step and compute or idle time differs between them by over 5%
/// of the mean step.
std::optional<SlowRank> findSlowRank(std::span<const FiguresPtr> devices);

struct Collectives {
    OpListing listing;
    /// Of the device; the listing has the longest of them.
    std::size_t count = 0;
    /// Whether some transit times were not recorded and stand for the shortest time on any rank.
    bool estimated = false;
};

/// The collectives of `devices[chosen]`, with size, wait, transit and bandwidth where they can be told.
Collectives listCollectives(std::span<const FiguresPtr> devices, std::size_t chosen, std::size_t limit);

} // namespace npuscope
