#pragma once

#include "io/input_error.h"
#include "store/capture_builder.h"

namespace npuscope {

/// Whether `folder` has the `FRAMEWORK` files that torch_npu writes while it profiles.
bool hasFrameworkFiles(const Path& folder);

/// Adds the calls, steps and memory of the `FRAMEWORK` files to the capture, and links its ops to the calls.
/// Call it after the devices are read. `prof` is the PROF folder beside the files, or empty; `threads` is that
/// of `HostLaunches`.
void readFrameworkFiles(const Path& folder, const Path& prof,
                        const std::map<std::uint32_t, std::uint32_t>& threads, CaptureBuilder& builder);

} // namespace npuscope
