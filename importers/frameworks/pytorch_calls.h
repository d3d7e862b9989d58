#pragma once

#include "trace/launch_links.h"

namespace npuscope {

inline constexpr std::string_view profilerStepPrefix = "ProfilerStep#";

/// Gives each op the PyTorch op around its launch: the outermost `aten::` or `c10d::` one, which the model
/// called, else the innermost. An op with no `launch` yet gets the innermost as that.
/// `addWork` gets each launch that lies in an op with a formula, and the innermost such op. It is called lane
/// by lane in time order, while another thread fills the columns of the framework's op.
void linkFrameworkOps(TraceTracks& tracks, std::span<const Launch> launches,
                      const std::function<void(const Launch&, Row)>& addWork = {});

bool isFrameworkOpCategory(std::string_view category);

/// `Input Dims` of Kineto ("[[32,9216],[4096]]") or torch_npu ("32,9216;\r\n4096") as "32,9216;4096".
std::string shapesFromInputDims(std::string_view dims);

/// `Input type` of Kineto (["c10::Half", "Scalar"]) or torch_npu ("c10::Half;\r\nScalar") as "float16;Scalar".
std::string typesFromInputType(std::string_view types);

/// For a capture that was saved without `frameworkInputTypes`: takes them from the arguments of the calls.
void recoverFrameworkInputTypes(Capture& capture);

} // namespace npuscope
