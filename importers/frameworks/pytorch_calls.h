#pragma once

#include "trace/launch_links.h"

namespace npuscope {

inline constexpr std::string_view profilerStepPrefix = "ProfilerStep#";

/// Gives each op the PyTorch op around its launch: the outermost `aten::` or `c10d::` one, which the model
/// called, else the innermost. An op with no `launch` yet gets the innermost as that.
void linkFrameworkOps(TraceTracks& tracks, std::span<const Launch> launches);

bool isFrameworkOpCategory(std::string_view category);

/// `Input Dims` of Kineto ("[[32,9216],[4096]]") or torch_npu ("32,9216;\r\n4096") as "32,9216;4096".
std::string shapesFromInputDims(std::string_view dims);

} // namespace npuscope
