#pragma once

#include "charts/chart.h"
#include "charts/legend.h"
#include "charts/sample_chart.h"
#include "comparing/kernels_pane.h"
#include "comparing/layers_panel.h"
#include "comparing/pipelines_panel.h"
#include "comparing/twin_timelines.h"
#include "memory/memory_difference_panel.h"
#include "questions/comparison_questions.h"
#include "style/controls.h"
#include "style/kept_choices.h"
#include "tables/table_view.h"

namespace npuscope {

/// What backs a comparison up: both runs' layers, their timelines with the kernels under a row, an op's
/// pipelines, their charts, what differs in the work, and their peaks of memory.
class EvidenceCard : public QFrame {
    Q_OBJECT

public:
    EvidenceCard(LayersPanel* layers, TwinTimelines* timelines, KernelsPane* kernels);

    /// It opens on the layers where both sides have them, and on the pipelines of two versions of a kernel.
    void setComparison(const ComparisonAnswer& answer, const std::array<ViewPtr, 2>& views,
                       const std::vector<LegendEntry>& sides);
    /// Offers the difference of the peaks, if both sides have owners. Call it before `setComparison`.
    void setMemory(const std::array<Subject, 2>& sides);
    /// The chart shows only if a side has any.
    void setLosses(std::vector<SampleLine> losses);
    /// Offers the pipelines of the row, if both of its sides have any.
    void offerPipelines(const QString& title, const OpDifference& row);
    void showTimelines();
    /// Opens that part of the layers, if it is one of `partsOfLayers` and both sides have layers.
    void showPart(LayerPart part);

private:
    struct Panel {
        Chart* chart;
        OrMessage* body;
        QWidget* whole;
    };

    void followTab();
    static Panel makePanel(const QString& title);

    QTabBar* m_tabs = keptAs("evidence", makeSmallTabs({tr("Layers"), tr("Timelines"), tr("Pipelines"),
                                                        tr("Charts"), tr("What differs"), tr("Memory")}));
    LayersPanel* m_layers;
    TwinTimelines* m_timelines;
    QStackedWidget* m_stack = nullptr;
    PipelinesPanel* m_pipelines = new PipelinesPanel;
    /// Whether the user has picked a tab, which then stays for as long as it has something to show.
    bool m_isTabChosen = false;
    Legend* m_legend = new Legend;
    Panel m_steps = makePanel(tr("Step time"));
    Panel m_utilization = makePanel(tr("Utilization"));
    Panel m_memory = makePanel(tr("Memory"));
    Panel m_loss = makePanel(tr("Loss"));

    TableView* m_traits = new TableView(tr("What differs"));
    MemoryDifferencePanel* m_peaks = new MemoryDifferencePanel;
};

} // namespace npuscope
