#pragma once

#include "charts/sample_chart.h"
#include "compare/comparison.h"
#include "comparing/side_picker.h"

#include <QFrame>

class QTabBar;

namespace npuscope {

class Chart;
class KernelsPane;
class Legend;
class TwinTimelines;
class OrMessage;
class TableView;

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

    QTabBar* m_tabs;
    Legend* m_legend;
    Panel m_steps;
    Panel m_utilization;
    Panel m_memory;
    Panel m_loss = makePanel(tr("Loss"));

    TableView* m_traits;
};

} // namespace npuscope
