#pragma once

#include "io/input_error.h"
#include "store/capture_builder.h"

namespace npuscope {

/// Also reads "1.0", which is how pandas writes 1 again.
std::optional<int> wholeNumberIn(std::string_view cell);

/// Joins the tables of counters in `folder` by block and core. Their runs belong to no op yet.
std::vector<CoreRun> readCoreTables(const Path& folder, CaptureBuilder& builder);

} // namespace npuscope
