#pragma once

#include "charts/bar_list.h"
#include "compare/layer_differences.h"
#include "present/waterfall_bars.h"
#include "style/controls.h"
#include "trees/flame_graph.h"

namespace npuscope {

/// What makes the difference: a waterfall by family or by line of the budget, or a flame graph by layer.
class CausesCard : public Card {
    Q_OBJECT
public:
    CausesCard();

    /// `layers` may be null.
    void setComparison(const Comparison& comparison, const std::array<Message, 2>& names,
                       const std::shared_ptr<const LayerDifferences>& layers);
    void showLayers();
    void setCurrentNode(std::size_t node) { m_flame->setCurrentNode(node); }

signals:
    /// The causes behind a bar; none for a total.
    void causesChosen(const QString& title, const std::vector<npuscope::Cause>& causes);
    void nodeChosen(std::size_t node);

private:
    void fillWaterfall();

    QTabBar* m_tabs = makeSmallTabs({tr("Families"), tr("Budget"), tr("Layers")});
    BarList* m_waterfall = new BarList(tr("What makes the difference"), 30);
    FlameGraph* m_flame = new FlameGraph;
    /// The bars by family come first, then those by line of the budget.
    std::array<std::vector<WaterfallBar>, 2> m_bars;
};

} // namespace npuscope
