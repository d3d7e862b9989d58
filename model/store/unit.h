#pragma once

#include "base/keys.h"
#include "base/message.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace npuscope {

/// The hardware that ran an op. Saved runs hold these numbers: add at the end only.
enum class Unit : std::uint8_t { AiCore, AiVector, Mix, AiCpu, Communication, GpuKernel, Memory, Other };

inline constexpr std::size_t unitCount = 8;
inline constexpr std::array<Unit, unitCount> allUnits{Unit::AiCore, Unit::AiVector,      Unit::Mix,
                                                      Unit::AiCpu,  Unit::Communication, Unit::GpuKernel,
                                                      Unit::Memory, Unit::Other};

template <class T>
using PerUnit = std::array<T, unitCount>;

constexpr std::size_t indexOf(Unit unit)
{
    return static_cast<std::size_t>(unit);
}

/// The spelling in JSON and on the command line.
constexpr std::string_view keyOf(Unit unit)
{
    constexpr PerUnit<std::string_view> keys{"ai_core",       "ai_vector",  "mix",    "ai_cpu",
                                             "communication", "gpu_kernel", "memory", "other"};
    return keys[indexOf(unit)];
}

inline std::optional<Unit> unitFromKey(std::string_view key)
{
    return valueOfKey(allUnits, key);
}

/// Whether the unit's time counts as core time, the work a device is bought for.
constexpr bool isCore(Unit unit)
{
    return unit != Unit::AiCpu && unit != Unit::Communication && unit != Unit::Memory;
}

inline Message nameOfUnit(Unit unit)
{
    return Message("unit." + std::string(keyOf(unit)));
}

} // namespace npuscope
