#pragma once

#include "discovery/importer.h"

namespace npuscope {

/// MindSpore's `profiler` folder of a GPU run.
extern const Importer mindSporeGpuImporter;

bool isMindSporeGpuFile(const Path& file);

} // namespace npuscope
