#pragma once

#include "compare/comparison.h"
#include "present/table.h"

namespace npuscope {

// The tables of a comparison.

Table causeTable(const Comparison& comparison);

/// With `titleFamilies`, the rows are families and are named for a reader, not by their keys.
Table opDifferenceTable(std::span<const OpDifference> rows, bool titleFamilies = false);

/// Both sides' kernels under one key, the base's first.
Table kernelTable(const OpDifference& row);

Table traitTable(const std::vector<Trait>& traits);

} // namespace npuscope
