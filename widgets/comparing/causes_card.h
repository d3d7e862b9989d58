#pragma once

#include "charts/bar_list.h"
#include "compare/module_differences.h"
#include "present/cause_bars.h"
#include "style/controls.h"
#include "trees/flame_graph.h"

namespace npuscope {

/// What makes the difference: diverging bars by family, by line of the budget or by part of the layers, or a
/// flame graph by module.
class CausesCard : public Card {
    Q_OBJECT
public:
    CausesCard();

    /// `modules` may be null.
    void setComparison(const Comparison& comparison, const std::shared_ptr<const ModuleDifferences>& modules);
    void showModules();
    void setCurrentNode(std::size_t node) { m_flame->setCurrentNode(node); }

signals:
    /// The causes behind a bar.
    void causesChosen(const QString& title, const std::vector<npuscope::Cause>& causes);
    void partChosen(npuscope::LayerPart part);
    void nodeChosen(std::size_t node);

private:
    void fillBars();

    QTabBar* m_tabs = makeSmallTabs({tr("Family"), tr("Time use"), tr("Layer"), tr("Module")});
    BarList* m_barList = new BarList(tr("What makes the difference"), 28);
    FlameGraph* m_flame = new FlameGraph;
    /// There is a list for each tab of bars.
    std::array<std::vector<CauseBar>, 3> m_bars;
    bool m_isJudged = true;
};

} // namespace npuscope
