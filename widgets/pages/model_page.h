#pragma once

#include "pages/page.h"
#include "pages/range_combo.h"
#include "questions/tree_question.h"
#include "state/focus.h"
#include "trees/flame_graph.h"
#include "trees/tree_view.h"

namespace npuscope {

/// Device time by module, Python stack or graph scope, as a flame graph and a tree.
class ModelPage : public Page {
    Q_OBJECT
public:
    explicit ModelPage(Focus& focus);

    std::optional<Export> exported() const override;

protected:
    void rebuild() override;
    void followRun() override {}
    void followRange() override;

private:
    void query();
    void showResult(TreeAnswer result);
    void chooseNode(std::size_t node);
    /// Limits Operators to the ops of the chosen node or, while there is none, of the costliest layer.
    void filterByChoice();
    void showInTimeline();

    QComboBox* m_kind = makeCombo(tr("Tree by"));
    QTabBar* m_direction = makeSmallTabs({tr("Top-down"), tr("Bottom-up")});
    QPushButton* m_fold = new QPushButton(tr("Fold layers"));
    RangeCombo* m_range = new RangeCombo(focus());
    QLabel* m_which = makeLabel({}, 18, QFont::DemiBold);
    QLabel* m_why = makeParagraph();
    FlameGraph* m_flame = new FlameGraph;
    CallTreeView* m_view = new CallTreeView;
    Card* m_flameCard;
    Card* m_treeCard = new Card({}, m_view);
    TreeAnswer m_result;
    /// Until the user says, layers are folded if there are many alike.
    bool m_foldIsChosen = false;
    std::size_t m_node = 0;
    ViewJob<TreeAnswer> m_job{focus(), [this](TreeAnswer result) { showResult(std::move(result)); }};
};

} // namespace npuscope
