#pragma once

#include "charts/chart.h"
#include "charts/parts_bar.h"
#include "hotspots/placement.h"
#include "pages/page.h"
#include "state/focus.h"
#include "tables/table_view.h"

namespace npuscope {

/// Which unit ran what: AI Core against AI CPU, by op type and over the steps.
class PlacementPage : public Page {
    Q_OBJECT

public:
    explicit PlacementPage(Focus& focus);

protected:
    void rebuild() override;
    void followRun() override {}

private:
    void showPlacement(Placement placement);
    void drawSteps();

    PartsBar* m_units = new PartsBar(tr("Time by unit"), 28);
    TableView* m_table = new TableView(tr("Placement by op type"));
    Chart* m_chart = new Chart(tr("Placement over the steps"));
    QTabBar* m_measure = makeSmallTabs({tr("Time"), tr("Count")});
    Card* m_unitsCard = new Card(tr("Where the ops ran"), m_units);
    Card* m_tableCard = new Card(tr("By op type"), m_table);
    Card* m_chartCard = new Card(tr("Over the steps"), m_chart);
    Placement m_placement;
    ViewJob<Placement> m_job{focus(), [this](Placement placement) { showPlacement(std::move(placement)); }};
};

} // namespace npuscope
