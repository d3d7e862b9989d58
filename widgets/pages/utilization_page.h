#pragma once

#include "attached/monitor_card.h"
#include "charts/chart.h"
#include "hotspots/host_hotspots.h"
#include "pages/page.h"
#include "state/focus.h"
#include "tables/table_view.h"

namespace npuscope {

/// How busy each unit is over time, its peaks, and the longest gaps between them.
class UtilizationPage : public Page {
    Q_OBJECT

public:
    explicit UtilizationPage(Focus& focus);

protected:
    void rebuild() override;

private:
    void showUnit();
    void showGaps(std::vector<IdleGap> gaps);

    TileRow* m_tiles = new TileRow;
    QTabBar* m_units = makeSmallTabs({});
    Chart* m_chart = new Chart(tr("Utilization"));
    TableView* m_table = new TableView(tr("Longest idle gaps"));
    Card* m_gapsCard = new Card(tr("Longest idle gaps"), m_table);
    std::vector<IdleGap> m_gaps;
    ViewJob<std::vector<IdleGap>> m_job{focus(),
                                        [this](std::vector<IdleGap> gaps) { showGaps(std::move(gaps)); }};
    MonitorCard* m_monitors = new MonitorCard(MonitorCard::Reading::Utilization);
};

} // namespace npuscope
