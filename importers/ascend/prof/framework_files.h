#pragma once

#include "base/progress.h"
#include "io/input_error.h"
#include "store/capture_builder.h"

namespace npuscope {

/// Whether `folder` has the `FRAMEWORK` files that torch_npu writes while it profiles.
bool hasFrameworkFiles(const Path& folder);

/// Adds their calls, steps and memory to the capture, and links its ops to the calls. It comes after the
/// devices. `prof` is the PROF folder beside them, or empty; `threads` is that of `HostLaunches`.
void readFrameworkFiles(const Path& folder, const Path& prof,
                        const std::map<std::uint32_t, std::uint32_t>& threads, CaptureBuilder& builder,
                        Progress& progress);

} // namespace npuscope
