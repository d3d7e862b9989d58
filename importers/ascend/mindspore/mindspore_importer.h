#pragma once

#include "discovery/importer.h"

namespace npuscope {

// The `profiler` folder that MindSpore 1.x fills by parsing a raw job.

/// A folder with a timeline file, which wins over any capture inside it.
extern const Importer mindSporeTimelineImporter;
/// A folder with the other tables alone, and no capture inside.
extern const Importer mindSporeTablesImporter;

bool isMindSporeTable(const Path& file);

} // namespace npuscope
