#pragma once

#include "charts/bar_list.h"
#include "layers/layer_costs.h"

namespace npuscope {

/// A layer as a bar, with a piece for each of its stretches.
BarList::Bar barOfLayer(const QString& title, std::span<const LayerStretch> stretches, const PartTimes& times);

} // namespace npuscope
