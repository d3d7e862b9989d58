#pragma once

#include "layers/call_tree.h"
#include "layers/layer_costs.h"
#include "present/table.h"
#include "questions/lacks.h"

namespace npuscope {

struct TreeRequest {
    /// Without one, it is the first kind that was recorded, else the inferred layers.
    std::optional<PathKind> kind;
    /// Whether to merge layers that differ only in their number. Without a choice, inferred layers are merged,
    /// and so are many modules that are alike.
    std::optional<bool> folds;
    bool isBottomUp = false;
    std::optional<TimeRange> range;
};

/// What the inferred layers cost.
struct LayerAnswer {
    /// There are no stacks if the range holds no whole pass.
    std::vector<LayerStack> stacks;
    /// The mean layer of each stack, in the order in which it runs.
    std::vector<std::vector<LayerStretch>> stretches;
    /// They point into the subject's figures.
    std::vector<SlowLayer> slowLayers;
    std::int64_t strayCores = 0;
    Message headline;
    /// Whole sentences on how far the layers can be trusted, and on the slow ones.
    std::vector<Message> remarks;
};

/// Which parts of the model take most time.
struct TreeAnswer {
    std::shared_ptr<const CallTree> tree;
    Table table;
    /// A tree of a recorded kind may have a costliest module, and one by layer has its layers.
    std::optional<CostliestModule> costliest;
    std::optional<LayerAnswer> layers;
    /// It says why a tree by layer is empty.
    std::optional<Lack> lack;
};

/// Throws `LackError` for a kind that was not recorded. Finding no layers is an answer, and no error.
TreeAnswer askTree(const Subject& subject, const TreeRequest& request);

} // namespace npuscope
