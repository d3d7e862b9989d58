#pragma once

#include "charts/bar_list.h"
#include "questions/memory_questions.h"
#include "state/job.h"
#include "style/controls.h"
#include "tables/table_view.h"

namespace npuscope {

/// The difference of two runs' peaks of memory, by owner. It asks its question only once it is shown.
class MemoryDifferencePanel : public QWidget {
    Q_OBJECT

public:
    MemoryDifferencePanel();

    /// Returns false if the memory of the two cannot be compared.
    bool setSides(const std::array<Subject, 2>& sides);
    /// Lets go of the runs.
    void clear();
    Table shownTable() const { return m_table->shownTable(); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void ask();
    void showAnswer(const MemoryDifference& answer);

    QLabel* m_headline = new ElidedLabel(14, QFont::DemiBold);
    QLabel* m_remarks = makeParagraph();
    QComboBox* m_by = makeCombo(tr("Owners of the difference"));
    TableView* m_table = new TableView(tr("Memory differences"));
    BarList* m_bars = new BarList(tr("Memory differences as bars"), 24);
    std::optional<std::array<Subject, 2>> m_sides;
    Job<MemoryDifference> m_job{[this](const MemoryDifference& answer) { showAnswer(answer); }};
};

} // namespace npuscope
