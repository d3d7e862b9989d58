#pragma once

#include "device/device_figures.h"

namespace npuscope {

/// What the colour of an op stands for, besides its unit.
enum class Colouring : std::uint8_t { Unit, Type, Module, Family };

/// The types or modules with most time each have a shade, and the rest share one.
struct OpShades {
    static constexpr std::size_t mostNamed = 10;

    /// By family, each family is the shade of its number, and the ops of the AI CPU have this one.
    static constexpr std::size_t ofAiCpu = allFamilies.size();

    /// The longest comes first. There are no names by family.
    std::vector<std::string> names;
    /// For each op, an index into `names`, or else `mostNamed`.
    std::vector<std::uint8_t> ofOp;
    bool hasOthers = false;
    bool isByFamily = false;
    /// By family, whether any op has each shade.
    std::bitset<ofAiCpu + 1> isUsed{};
};
using ShadesPtr = std::shared_ptr<const OpShades>;

/// Null by unit, and by module where none was recorded. With `like`, the names are its. O(n).
ShadesPtr shadeOps(const DeviceFigures& figures, Colouring by, const OpShades* like = nullptr);

} // namespace npuscope
