#pragma once

#include "base/strings.h"
#include "store/unit.h"

namespace npuscope {

/// Where only the name tells copies and fills from kernels. `interpret` tells collectives from the other
/// kernels.
constexpr Unit unitOfStreamEvent(std::string_view name)
{
    return startsWithNoCase(name, "Memcpy") || startsWithNoCase(name, "Memset") ? Unit::Memory
                                                                                : Unit::GpuKernel;
}

} // namespace npuscope
