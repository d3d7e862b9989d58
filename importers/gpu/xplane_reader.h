#pragma once

#include "base/progress.h"
#include "io/input_error.h"
#include "store/capture_builder.h"
#include "trace/raw_trace.h"

namespace npuscope {

/// Whether a file that starts with `head` is an XSpace whose first plane has a name.
bool looksLikeXPlane(std::string_view head);

/// Reads the planes as processes and their lines as threads, just as in the JSON that TensorFlow makes of them.
RawTrace readXPlanes(const Path& file, CaptureBuilder& builder);

} // namespace npuscope
