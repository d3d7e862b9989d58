#pragma once

#include "store/capture_builder.h"
#include "trace/raw_trace.h"

namespace npuscope {

bool isKinetoTrace(const RawTrace& trace, const StringPool& strings);

/// PyTorch's profiler on NVIDIA and AMD GPUs, with the categories of today or of 2021.
void importKineto(RawTrace trace, CaptureBuilder& builder);

/// Any trace with Kineto's categories, whose steps are host slices named `stepPrefix` and a number.
void importCuptiTrace(RawTrace trace, CaptureBuilder& builder, std::string_view stepPrefix);

} // namespace npuscope
