#pragma once

#include "store/capture.h"

#include <map>

namespace npuscope {

/// What the communication library reported for one collective. Zero is also how it says that it does not know.
struct Transfer {
    /// The name of its op.
    StringId name{};
    /// The bytes that moved over all links.
    std::int64_t bytes = 0;
    /// Time in which data moved; the rest of the op is waiting.
    Nanos transit = 0;
    /// The time summed over the collective's links, which work side by side.
    Nanos linkTime = 0;
    /// The op's start and end, good to a quarter of a microsecond.
    std::optional<TimeRange> range{};
    /// If this group is known, it overrides the group in the op's name.
    StringId group{};
};

/// What the vendor's analysis says about the communication of one device.
struct CommunicationReport {
    std::vector<Transfer> transfers;
    /// These links are between positions in a group.
    std::vector<Link> links;
};

/// A capture as its importer leaves it. `interpret` takes the reports out and joins them to the devices.
struct Draft : Capture {
    /// The key is the device's id.
    std::map<int, CommunicationReport> reports;
};

using DraftPtr = std::shared_ptr<Draft>;

} // namespace npuscope
