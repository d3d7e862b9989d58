#pragma once

#include "questions/memory_questions.h"
#include "style/controls.h"
#include "tables/table_view.h"
#include "trees/flame_graph.h"

namespace npuscope {

/// Offers those kinds in a combo box, and keeps the one that was chosen if it is among them.
void offerOwnerKinds(QComboBox& combo, std::span<const OwnerKind> kinds);
std::optional<OwnerKind> chosenOwnerKind(const QComboBox& combo);

/// Who holds the memory at one moment, as a table beside a flame graph.
class OwnersCard : public Card {
    Q_OBJECT

public:
    OwnersCard();

    void setAnswer(const std::shared_ptr<const MemoryAnswer>& answer);
    void clear();
    const TableView* table() const { return m_table; }

signals:
    /// It is the largest allocation of the row that the user opened.
    void allocationActivated(const npuscope::AliveAllocation& allocation);

private:
    FlameGraph::Looks looks() const;
    void showRowOf(std::size_t node);

    TableView* m_table = new TableView(tr("Owners of the memory"));
    FlameGraph* m_flame = new FlameGraph;
    std::shared_ptr<const MemoryAnswer> m_answer;
};

} // namespace npuscope
