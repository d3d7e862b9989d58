#pragma once

#include "store/capture_builder.h"
#include "trace/raw_trace.h"

namespace npuscope {

bool isTensorFlow1Trace(const RawTrace& trace, const StringPool& strings);

/// The timeline of one `session.run`.
void importTensorFlow1(RawTrace trace, CaptureBuilder& builder);

} // namespace npuscope
