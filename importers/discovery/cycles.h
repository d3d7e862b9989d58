#pragma once

#include "io/importer.h"

namespace npuscope {

/// A profiler with a repeating schedule leaves a capture for each rank in each cycle. Gives the captures of
/// each cycle in time order, or nothing unless the times in their names show that they are that.
std::vector<std::vector<CaptureSource>> groupByCycle(std::span<const CaptureSource> captures);

/// A cycle has no folder of its own, so it is opened as "cycle-2" inside the folder of all. `index` is from
/// zero.
std::string nameOfCycle(std::size_t index);
bool isNameOfCycle(std::string_view name);

} // namespace npuscope
