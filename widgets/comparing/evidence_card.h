#pragma once

#include "charts/chart.h"
#include "charts/legend.h"
#include "charts/sample_chart.h"
#include "compare/comparison.h"
#include "comparing/kernels_pane.h"
#include "comparing/twin_timelines.h"
#include "style/controls.h"
#include "tables/table_view.h"

namespace npuscope {

/// What backs a comparison up: both runs' timelines with the kernels under a row, their charts, and what
/// differs in the work.
class EvidenceCard : public QFrame {
    Q_OBJECT

public:
    EvidenceCard(TwinTimelines* timelines, KernelsPane* kernels);

    void setComparison(const Comparison& comparison, const std::array<ViewPtr, 2>& views,
                       const std::vector<LegendEntry>& sides);
    /// The chart shows only if a side has any.
    void setLosses(std::vector<SampleLine> losses);
    void showTimelines();

private:
    struct Panel {
        Chart* chart;
        OrMessage* body;
        QWidget* whole;
    };

    static Panel makePanel(const QString& title);

    QTabBar* m_tabs = makeSmallTabs({tr("Timelines"), tr("Charts"), tr("What differs")});
    Legend* m_legend = new Legend;
    Panel m_steps = makePanel(tr("Step time"));
    Panel m_utilization = makePanel(tr("Utilization"));
    Panel m_memory = makePanel(tr("Memory"));
    Panel m_loss = makePanel(tr("Loss"));

    TableView* m_traits = new TableView(tr("What differs"));
};

} // namespace npuscope
