#pragma once

#include "attached/monitor_card.h"
#include "hotspots/host_hotspots.h"
#include "pages/page.h"
#include "state/focus.h"

class QTabBar;

namespace npuscope {

class Chart;
class TableView;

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

    TileRow* m_tiles;
    QTabBar* m_units;
    Chart* m_chart;
    TableView* m_table;
    Card* m_gapsCard;
    std::vector<IdleGap> m_gaps;
    ViewJob<std::vector<IdleGap>> m_job{focus(),
                                        [this](std::vector<IdleGap> gaps) { showGaps(std::move(gaps)); }};
    MonitorCard* m_monitors = new MonitorCard(MonitorCard::Reading::Utilization);
};

} // namespace npuscope
