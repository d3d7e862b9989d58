#pragma once

#include "compare/comparison.h"
#include "compare/layer_differences.h"

#include <QTreeWidget>

namespace npuscope {

/// The parts of a layer on both sides. A click on a part opens it to its paired kernels.
class PartsTree : public QTreeWidget {
    Q_OBJECT

public:
    PartsTree();

    /// Parts that were open stay so.
    void setLayer(const Comparison& comparison, const LayerDifference& layer,
                  const std::array<QString, 2>& names);
    /// Opens that part alone, if the layer has it.
    void openPart(LayerPart part);

signals:
    /// The user pressed Enter on a pair of kernels, or double-clicked it. These are one call on each side.
    void kernelsActivated(const std::array<std::optional<npuscope::Row>, 2>& ops);

private:
    std::vector<PartDifference> m_parts;
};

} // namespace npuscope
