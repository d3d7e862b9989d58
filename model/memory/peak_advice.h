#pragma once

#include "memory/memory_owners.h"

namespace npuscope {

/// Something about a peak of memory that a remedy fits. The Memory page and the finding both go by these.
struct PeakSign {
    /// The name that `needs` has in the table of remedies.
    std::string_view name;
    /// A sentence with this run's figures.
    Message because;
    std::int64_t bytes = 0;
};

/// `owners` is not by component. What can be changed comes first, the largest first; what is only older comes
/// last.
std::vector<PeakSign> signsOfPeak(const MemorySource& source, const MemoryOwners& owners);

/// "aten::matmul (2.16 GiB), aten::cat (672 MiB) and …". It is empty if no row has 1 % of the memory.
Message listLargestOwners(const MemoryOwners& owners);

/// Sentences on the reserved memory that is not in use: at the moment of `owners` in a profile, and at the end
/// in a snapshot, which alone can tell cache from fragmentation.
std::vector<Message> describeUnusedMemory(const MemorySource& source, const MemoryOwners& owners);

/// A headline. A snapshot with no history has only its last state, and this says so.
Message describePeakOfSnapshot(const MemorySource& source);

/// Whether the job caught its last failed allocation, and allocated again.
bool goesOnAfterShortage(const SnapshotDevice& device);

/// For a snapshot whose device ran out of memory: what was asked for, what was free, and who held the rest.
std::vector<Message> describeShortage(const MemorySource& source);

} // namespace npuscope
