#pragma once

#include "charts/data_path_diagram.h"
#include "questions/summary_question.h"
#include "state/focus.h"
#include "style/controls.h"
#include "tables/table_view.h"

namespace npuscope {

/// The Overview of one kernel of a kernel test. It has only the cards whose counters were recorded.
class KernelPanel : public QWidget {
public:
    explicit KernelPanel(Focus& focus);

    /// The summary gives the findings and notes of the whole test.
    void setKernel(KernelAnswer kernel, const SummaryAnswer& summary);

private:
    struct TableCard {
        TableView* table;
        Card* card;
    };

    TableCard makeTableCard(const Message& title, const QString& fileStem);
    void showAdvice(const SummaryAnswer& summary);

    Focus& m_focus;
    KernelAnswer m_kernel;
    TableCard m_pipelines;
    TableCard m_counters;
    TableCard m_cores;
    DataPathDiagram* m_diagram;
    Card* m_diagramCard;
    CardScroller* m_advice;
    QWidget* m_upper;
    QBoxLayout* m_lower = nullptr;
};

} // namespace npuscope
