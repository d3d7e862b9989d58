#pragma once

#include "discovery/importer.h"

namespace npuscope {

/// `PROF_*` folders of 2023 on that were collected but never exported.
extern const Importer profImporter;

bool isRawProf(const Path& folder);

} // namespace npuscope
