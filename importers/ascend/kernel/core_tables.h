#pragma once

#include "io/input_error.h"
#include "store/capture_builder.h"

namespace npuscope {

/// Joins the tables of counters in `folder` by block and core. Their runs belong to no op yet.
std::vector<CoreRun> readCoreTables(const Path& folder, CaptureBuilder& builder);

} // namespace npuscope
