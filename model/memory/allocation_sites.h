#pragma once

#include "layers/call_paths.h"
#include "memory/memory_source.h"

namespace npuscope {

/// Where some of a source's allocations were made. Each list has an entry for each of them.
class AllocationSites {
public:
    /// `allocations` are indices in the source. O(n log m) for m host calls.
    AllocationSites(const MemorySource& source, std::vector<std::size_t> allocations);

    const std::vector<std::size_t>& allocations() const { return m_allocations; }
    const std::vector<MemoryPhase>& phases() const { return m_phases; }
    /// The device's op that the allocating call launched or, if it launched none, the next op from its thread.
    const std::vector<std::optional<Row>>& ops() const { return m_ops; }

    /// The path of each allocation, which ends at its owner of that kind. The kind is one that the source
    /// records, and neither `Component` nor `Allocation`. Modules lose their numbers, and lines their folders.
    CallPaths pathsBy(OwnerKind kind) const;
    /// The name of the op that allocated. A snapshot records none.
    PlaceName opNameOf(std::size_t entry) const;

private:
    void findCalls();
    void findOps();
    void findPhasesOfCalls();
    void findPhasesByTime();
    CallPaths pathsOfCalls(PathKind kind) const;
    CallPaths pathsOfStacks() const;

    MemorySource m_source;
    std::vector<std::size_t> m_allocations;
    std::vector<SliceRef> m_calls;
    std::vector<MemoryPhase> m_phases;
    std::vector<std::optional<Row>> m_ops;
};

PlaceName nameOfPhase(MemoryPhase phase);

/// A frame without its folders, which differ from one machine to the next.
std::string_view withoutFolders(std::string_view frame);

} // namespace npuscope
