#pragma once

#include "compare/comparison.h"
#include "compare/layer_differences.h"
#include "present/table.h"

namespace npuscope {

// One layer of two runs, in words and tables.

/// "The mean of 24 layers", "Layer 7, backward"
Message titleOf(const LayerDifference& layer);

/// What the reader should know before trusting the figures of the layers. It may be empty.
std::vector<Message> cautionsOnLayers(const LayerDifference& layer);

/// A row for each part.
Table partDifferenceTable(const LayerDifference& layer);

/// What to call a kernel of one side: its short name, after the framework's op where that says more.
std::string nameOfKernel(const DeviceFigures& figures, const MeanKernel& kernel);

/// A row for each part, and after it a row for each pair of its kernels.
Table pairedKernelTable(const Comparison& comparison, std::span<const LayerDifference> layers);

/// The same rows for a terminal, with the kernels indented under their parts.
Table briefKernelTable(const Comparison& comparison, const LayerDifference& layer);

} // namespace npuscope
