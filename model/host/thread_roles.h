#pragma once

#include "store/capture.h"

namespace npuscope {

/// What a thread of the host is for. A thread that does several of these has the first.
enum class ThreadRole : std::uint8_t { Main, Backward, LaunchQueue, Unknown };

/// The catalogue words it under `thread.<key>`.
std::string_view keyOf(ThreadRole role);

/// The role of each track. A profiler may give one thread a track in each of its layers, and those have one
/// role. O(n) in the slices and the flows.
std::vector<ThreadRole> threadRolesOf(const Capture& capture);

} // namespace npuscope
