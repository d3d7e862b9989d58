#pragma once

#include "trace/trace_dialect.h"

namespace npuscope {

/// Imports the `trace.json` that the profiler of TensorFlow 2 and JAX writes beside its `xplane.pb`.
void importTensorFlow2(RawTrace trace, CaptureBuilder& builder);

/// TensorFlow's `plugins/profile/<time>/` holds a capture for each host. If there are several, the index of
/// each is its rank.
std::optional<int> findHostRank(const TraceFile& file);

} // namespace npuscope
