#pragma once

#include "compare/comparison.h"
#include "compare/module_differences.h"
#include "present/table.h"
#include "style/controls.h"
#include "tables/table_view.h"
#include "trees/tree_view.h"

namespace npuscope {

/// The table of op differences or, by module, their tree, with what narrows it and what pairs its leftovers.
class DifferencesCard : public Card {
    Q_OBJECT

public:
    DifferencesCard();

    /// `pairs` replace those that the user has made.
    void resetFor(Matching matching, ManualPairs pairs = {});
    Matching matching() const { return allMatchings[m_matching->currentIndex()]; }
    const ManualPairs& pairs() const { return m_pairs; }
    /// `modules` is null unless both sides have them.
    void setDifferences(const Comparison& comparison, std::shared_ptr<const OpDifferences> differences,
                        std::shared_ptr<const ModuleDifferences> modules);
    /// The rows of its signals are then nodes of the tree.
    bool showsTree() const
    {
        return m_differences && m_differences->matching == Matching::Module && m_wantsTree;
    }
    /// Pairs by module, if it does not yet, and then chooses that node.
    void showNode(std::size_t node);
    /// Shows only the rows with kernels under these causes. With no causes it shows all rows.
    void narrowTo(const QString& title, const std::vector<Cause>& causes);
    /// Chooses the row that holds an op.
    void showOp(std::size_t side, Row op);
    Table shownTable() const;

signals:
    void pairingChanged();
    void rowChosen(const npuscope::OpDifference& row);
    void rowActivated(const npuscope::OpDifference& row);

private:
    void fillTable(const QString& title, const std::vector<Cause>& causes);
    void offerPairs();
    /// Colours the table's changes only if the verdict is certain.
    Table judged(Table table) const;
    void updatePairLink();

    QComboBox* m_matching = makeCombo(tr("Pair ops"), {tr("By type"), tr("By family"), tr("By framework op"),
                                                       tr("By scope"), tr("By module"), tr("By layer")});
    QPushButton* m_showAll = makeSmallButton(tr("Show all"), [this] { narrowTo({}, {}); });
    QPushButton* m_pair = makeSmallButton({}, [this] { offerPairs(); });
    QPushButton* m_form = makeSmallButton({});
    TableView* m_table = new TableView(tr("Op differences"));
    CallTreeView* m_tree = new CallTreeView;
    std::shared_ptr<const OpDifferences> m_differences;
    std::shared_ptr<const ModuleDifferences> m_modules;
    bool m_isJudged = true;
    /// `m_allRows` is in the order for reading. `m_rows` has those of them that are shown.
    std::vector<OpDifference> m_allRows;
    std::vector<OpDifference> m_rows;
    bool m_wantsTree = true;
    /// This node is chosen once the ops are paired by module.
    std::optional<std::size_t> m_wantedNode;
    ManualPairs m_pairs;
};

} // namespace npuscope
