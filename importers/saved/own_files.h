#pragma once

#include "io/input_error.h"

#include <vector>

namespace npuscope {

/// Whether `convert` wrote this file as Chrome JSON.
bool isConvertedTrace(const Path& file);

/// Whether the file starts as a saved run or a digest does.
bool isSavedRun(const Path& file);

/// Returns the path that the first capture of each run in a saved file was read from. A damaged file has none.
std::vector<std::string> originsOfSavedFile(const Path& file);

} // namespace npuscope
