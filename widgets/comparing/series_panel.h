#pragma once

#include "charts/bar_list.h"
#include "charts/chart.h"
#include "charts/legend.h"
#include "compare/series.h"
#include "state/focus.h"
#include "state/job.h"
#include "style/controls.h"
#include "tables/table_view.h"

namespace npuscope {

/// All open runs, in their order: step times, budgets, ops and curves.
class SeriesPanel : public QWidget {
    Q_OBJECT
public:
    explicit SeriesPanel(Focus& focus);

    void compute(const std::vector<RunPtr>& runs);
    /// Lets go of the runs.
    void clear();
    /// The series is null until it is computed.
    const std::shared_ptr<const Series>& series() const { return m_shown.series; }
    Table runTable() const { return m_runs->shownTable(); }

signals:
    void pairRequested(const npuscope::RunPtr& base, const npuscope::RunPtr& other);

private:
    struct Shown {
        std::shared_ptr<const Series> series;
        /// The run behind each entry of the series.
        std::vector<RunPtr> runs;
        /// The names of the runs that have nothing to compare.
        QStringList leftOut;
    };

    static Shown readSeries(const RunAccess& access, const std::vector<RunPtr>& runs, Progress& progress);
    void showSeries(Shown shown);
    void fillBudgets();
    void fillCharts();

    Focus& m_focus;
    ElidedLabel* m_headline = new ElidedLabel(19, QFont::DemiBold);
    ElidedLabel* m_remarks = new ElidedLabel(12, QFont::Normal, "muted");
    TableView* m_runs = new TableView(tr("Runs of the series"));
    BarList* m_budgets = new BarList(tr("Budgets of the series"), 26);
    Legend* m_budgetLegend = new Legend;
    TableView* m_ops = new TableView(tr("Ops against runs"));
    Card* m_opsCard = new Card(tr("Operators"), m_ops);
    Legend* m_runLegend = new Legend;
    /// Step time, loss and utilization.
    std::array<Chart*, 3> m_charts{};
    OrMessage* m_body;
    Shown m_shown;
    /// The run whose row is chosen, wherever it moves.
    RunId m_chosen = RunId::None;
    Job<Shown> m_job{[this](Shown shown) { showSeries(std::move(shown)); }};
};

} // namespace npuscope
