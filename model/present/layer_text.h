#pragma once

#include "layers/layer_costs.h"
#include "present/table.h"

namespace npuscope {

// The inferred layers in words and tables.

Message titleOf(Phase phase);
Message titleOf(LayerPart part);
/// "Forward, 14 layers", with the kind of step for a serving engine.
Message titleOf(const LayerStack& stack);

/// What one layer costs, and which part of it costs most. There is at least one stack.
Message describeLayerCost(std::span<const LayerStack> stacks);

/// What makes the count of layers uncertain. It is empty if nothing does.
std::vector<Message> doubtsOfLayers(std::span<const LayerStack> stacks, std::int64_t strayCores);

/// A row for each stack, with the parts of its mean layer.
Table meanLayerTable(std::span<const LayerStack> stacks);

} // namespace npuscope
