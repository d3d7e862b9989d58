#pragma once

#include "ops/coverage.h"
#include "store/capture.h"

namespace npuscope {

/// Where time goes. Each instant belongs to the first part that applies, so the parts add up.
enum class Part : std::uint8_t { Core, AiCpu, Input, Communication, Copies, Idle };
inline constexpr std::array allParts{Part::Core,          Part::AiCpu,  Part::Input,
                                     Part::Communication, Part::Copies, Part::Idle};

/// The spelling in JSON.
std::string_view keyOf(Part part);

struct Parts {
    std::array<Nanos, allParts.size()> time{};

    Nanos& operator[](Part part) { return time[static_cast<std::size_t>(part)]; }
    Nanos operator[](Part part) const { return time[static_cast<std::size_t>(part)]; }
    Nanos total() const { return std::accumulate(time.begin(), time.end(), Nanos{0}); }
    Nanos computing() const { return (*this)[Part::Core] + (*this)[Part::AiCpu] + (*this)[Part::Input]; }
    Nanos free() const { return (*this)[Part::Copies] + (*this)[Part::Idle]; }
    Parts& operator+=(const Parts& other);
    bool operator==(const Parts&) const = default;
};

/// What a device was doing at each instant.
class Activity {
public:
    /// O(n) in the device's ops.
    explicit Activity(const DeviceRef& device);

    /// O(log n).
    Parts parts(TimeRange range) const { return partsOfAll({&range, 1}); }
    /// Sums the parts of `ranges`. It is quickest if they are in order.
    Parts partsOfAll(std::span<const TimeRange> ranges) const;
    /// The part that an op with a start counts towards.
    Part partOf(Row op) const { return m_parts[op]; }
    const Coverage& core() const { return m_core; }
    /// Time with any op running.
    const Coverage& busy() const { return m_busy ? *m_busy : core(); }

private:
    std::vector<Part> m_parts;
    Coverage m_core;
    /// It is left out if all ops are core ops.
    std::optional<Coverage> m_busy;
    /// Each of these is the time in which an op of its part ran and none of an earlier part did. Collectives
    /// have the rest of the busy time, which they may cut into as many pieces as there are ops.
    Coverage m_aiCpu;
    Coverage m_input;
    Coverage m_copies;
};

} // namespace npuscope
