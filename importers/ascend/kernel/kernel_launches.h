#pragma once

#include "io/input_error.h"
#include "store/capture_builder.h"

namespace npuscope {

/// Whether `file` is `OpBasicInfo.csv`, with or without a time in its name.
bool isKernelInfo(const Path& file);

/// Adds the launch that `info` describes, with the cores of the tables beside it.
void readKernelLaunch(const Path& info, CaptureBuilder& builder);

} // namespace npuscope
