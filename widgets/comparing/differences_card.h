#pragma once

#include "compare/comparison.h"
#include "present/table.h"
#include "style/controls.h"

namespace npuscope {

class TableView;

/// The table of op differences, with what narrows it and what pairs its leftovers.
class DifferencesCard : public QWidget {
    Q_OBJECT

public:
    DifferencesCard();

    /// Forgets the pairs made by hand.
    void resetFor(Matching matching);
    Matching matching() const;
    const ManualPairs& pairs() const { return m_pairs; }
    void setDifferences(std::shared_ptr<const OpDifferences> differences, const QString& hint);
    /// Only the rows with kernels under these causes; all rows for none.
    void narrowTo(const QString& title, const std::vector<Cause>& causes);
    /// Chooses the row of a key, if it is shown, without `rowChosen`.
    void showKey(std::uint32_t key);
    Table shownTable() const;

signals:
    void pairingChanged();
    void rowChosen(const npuscope::OpDifference& row);
    void rowActivated(const npuscope::OpDifference& row);

private:
    void offerPairs();
    void updatePairLink();

    QComboBox* m_matching;
    QPushButton* m_showAll;
    QPushButton* m_pair;
    TableView* m_table;
    Card* m_card;
    std::shared_ptr<const OpDifferences> m_differences;
    std::vector<OpDifference> m_rows;
    ManualPairs m_pairs;
};

} // namespace npuscope
