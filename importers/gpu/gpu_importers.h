#pragma once

#include "discovery/importer.h"

namespace npuscope {

/// The readers of GPU profiles and, last, of any Chrome trace, in the order in which they may claim a folder or
/// file.
std::vector<const Importer*> gpuImporters();

} // namespace npuscope
