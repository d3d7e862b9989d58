#pragma once

#include "memory/memory_owners.h"
#include "present/table.h"

namespace npuscope {

/// A row for each of `owners.rows`, and last the one for what is older, unless it is by component.
Table ownerTable(const MemorySource& source, const MemoryOwners& owners);

Table ownerDifferenceTable(std::span<const OwnerDifference> rows, OwnerKind by);

/// "Op", "Source line" and so on.
Message titleOf(OwnerKind kind);

/// "at 12.3 ms" in a profile, and "at event 7,499" in a snapshot.
Message describeMoment(const MemorySource& source, Nanos moment);

/// "Profile", or a snapshot's file and device.
Message titleOf(const MemorySource& source);

} // namespace npuscope
