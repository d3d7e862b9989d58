#pragma once

#include "ops/coverage.h"
#include "store/capture.h"

namespace npuscope {

class RoleSet {
public:
    void add(SliceRole role) { m_bits |= bitOf(role); }
    void add(RoleSet other) { m_bits |= other.m_bits; }
    bool has(SliceRole role) const { return (m_bits & bitOf(role)) != 0; }

private:
    static unsigned bitOf(SliceRole role) { return 1U << static_cast<unsigned>(role); }

    unsigned m_bits = 0;
};

/// What a capture recorded of the host, found in one pass over the roles of its slices.
struct HostOutline {
    HostOutline() = default;
    explicit HostOutline(const Capture& capture);

    /// The time in which any thread was in the data loader.
    Coverage loading;
    /// The track with most step marks.
    std::optional<std::uint32_t> mainThread;
    /// The tracks that run the model or launch its ops. If none does, it holds all tracks of the host.
    std::vector<std::uint32_t> threads;

    bool has(SliceRole role) const { return m_roles.has(role); }

private:
    RoleSet m_roles;
};

} // namespace npuscope
