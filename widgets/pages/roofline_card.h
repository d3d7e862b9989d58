#pragma once

#include "charts/legend.h"
#include "charts/roofline_plot.h"
#include "hotspots/hotspots.h"
#include "state/focus.h"
#include "style/controls.h"
#include "tables/table_view.h"

namespace npuscope {

/// The matrix and attention ops against the limits of the chip, which the user can give here.
class RooflineCard : public QWidget {
    Q_OBJECT
public:
    explicit RooflineCard(Focus& focus);

    /// Plots the ops that `query` chooses. Its text is looked for in the names of the points.
    void plot(const HotspotQuery& query);
    Table shownTable() const { return m_table->shownTable(); }

private:
    void showCalls(std::vector<AlikeCalls> calls);
    void drawPoints(const DeviceFigures& figures);
    void applyPeaks();
    void openRow(std::size_t line);

    Focus& m_focus;
    RooflinePlot* m_plot = new RooflinePlot;
    Legend* m_legend = new Legend;
    QLabel* m_source = makeParagraph();
    TableView* m_table = new TableView(tr("Ops by shape"));
    QLineEdit* m_flops;
    QLineEdit* m_bytes;
    Card* m_plotCard = new Card(tr("Roofline"), widgetOf(column({{m_plot, 1}, m_legend, m_source}, 4)),
                                tr("larger points take more time · click one to see its ops"));
    Card* m_tableCard = new Card(tr("Ops by shape"), m_table);
    std::vector<AlikeCalls> m_calls;
    ViewJob<std::vector<AlikeCalls>> m_job{
        m_focus, [this](std::vector<AlikeCalls> calls) { showCalls(std::move(calls)); }};
};

} // namespace npuscope
