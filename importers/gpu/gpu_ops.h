#pragma once

#include "base/strings.h"
#include "store/unit.h"

namespace npuscope {

/// For a kernel, as opposed to a copy or fill.
constexpr Unit unitOfKernel(std::string_view name)
{
    const bool collective =
        containsNoCase(name, "nccl") || containsNoCase(name, "rccl") || containsNoCase(name, "msccl");
    return collective ? Unit::Communication : Unit::GpuKernel;
}

/// Where only the name tells copies and fills from kernels.
constexpr Unit unitOfStreamEvent(std::string_view name)
{
    return startsWithNoCase(name, "Memcpy") || startsWithNoCase(name, "Memset") ? Unit::Memory
                                                                                : unitOfKernel(name);
}

} // namespace npuscope
