#pragma once

#include "compare/op_differences.h"
#include "layers/call_tree.h"

namespace npuscope {

/// The difference of op time along the tree of the model, with modules folded into their classes.
struct ModuleDifferences {
    /// The tree's times are both sides' together. Among siblings, the one that changed most comes first.
    CallTree tree;
    /// A key is a node of the tree.
    OpKeys keys;
    /// The difference of each node, with all nodes below it. Only a node with no children has its rates.
    std::vector<OpDifference> whole;
    /// The difference of each node's own ops.
    std::vector<Nanos> ownDeltas;

    /// The module of both sides whose own ops lost most; nothing if none lost time.
    std::optional<std::size_t> worstNode() const;
};

bool canCompareModules(const CompareWindow& base, const CompareWindow& other);
/// A wrapper that only one side has, such as that of data parallelism, is passed over. O(n) in the ops of both
/// captures.
ModuleDifferences compareModules(const CompareWindow& base, const CompareWindow& other);

} // namespace npuscope
