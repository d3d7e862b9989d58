#pragma once

#include "io/importer.h"

namespace npuscope {

/// Drops what stands in for captures that were found themselves: the analysis of a cluster, and the digests of
/// single ranks. The other digests become one family with those captures. Returns the paths that were dropped.
std::vector<Path> dropStandIns(std::vector<CaptureSource>& sources);

} // namespace npuscope
