#pragma once

#include "store/capture_builder.h"
#include "trace/raw_trace.h"

namespace npuscope {

bool isPaddleTrace(const RawTrace& trace, const StringPool& strings);

/// Paddle borrows Kineto's categories, but writes each slice's duration into its name.
void importPaddle(RawTrace trace, CaptureBuilder& builder);

} // namespace npuscope
