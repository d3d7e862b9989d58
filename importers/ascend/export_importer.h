#pragma once

#include "discovery/importer.h"

namespace npuscope {

/// The text exports of msprof, torch_npu and MindSpore 2, in their folders or as loose files.
extern const Importer exportImporter;

} // namespace npuscope
