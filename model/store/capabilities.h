#pragma once

#include "store/capture.h"

#include <bitset>

namespace npuscope {

/// Something that the record of a rank may hold. Analyses and pages ask for these, and not for the kind of
/// input.
enum class Capability : std::uint8_t {
    /// The record lists at least one op, which may be a collective.
    Ops,
    /// The record does not leave out the ops that compute, as a digest or a lone step table does.
    ComputeOps,
    /// Each op that the record lists is one call. A table of totals lacks this.
    SingleOps,
    /// The ops that compute have start times.
    Timeline,
    /// All work on the device could be read, so a gap in the timeline is idle time.
    IdleTime,
    /// The record has all that was recorded of why the device waited. Converted JSON lacks this.
    IdleCauses,
    /// The vendor's step table splits the record's steps.
    StepTable,
    /// The record lists every collective. The digest of a rank with very many has only a sample and sums.
    AllCollectives,
    /// The record is a test of single kernels, and not a profile of a program.
    KernelTest,
    /// The record has the time of each core in each op.
    CoreRuns,
    /// The record has readings of device memory.
    Memory
};

class Capabilities {
public:
    /// A run with no device has none.
    Capabilities() = default;
    /// This is the one place that tells what each kind of input holds.
    explicit Capabilities(const DeviceRef& device);

    bool has(Capability capability) const { return m_set[static_cast<std::size_t>(capability)]; }

private:
    void set(Capability capability, bool isPresent) { m_set[static_cast<std::size_t>(capability)] = isPresent; }

    std::bitset<static_cast<std::size_t>(Capability::Memory) + 1> m_set;
};

} // namespace npuscope
