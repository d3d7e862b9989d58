#pragma once

#include "device/kernel_figures.h"
#include "export/json_document.h"

namespace npuscope {

/// An object for each kernel of a kernel test, with the figures of each kind of core and of each core.
JsonValue kernelsAsJson(std::span<const KernelFigures> kernels);

} // namespace npuscope
