#pragma once

#include "discovery/importer.h"

namespace npuscope {

/// The readers of Ascend profiles, in the order in which they may claim a folder or file.
std::vector<const Importer*> ascendImporters();

} // namespace npuscope
