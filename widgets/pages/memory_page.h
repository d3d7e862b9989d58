#pragma once

#include "attached/monitor_card.h"
#include "charts/chart.h"
#include "memory/memory_use.h"
#include "pages/page.h"
#include "tables/table_view.h"

namespace npuscope {

/// Device memory over time, its peak, and what was live then.
class MemoryPage : public Page {
    Q_OBJECT

public:
    explicit MemoryPage(Focus& focus);

protected:
    void rebuild() override;

private:
    void fillTiles(const DeviceView& view, CounterPeak peak);

    TileRow* m_tiles = new TileRow;
    Chart* m_chart = new Chart(tr("Memory"));
    TableView* m_table = new TableView(tr("Live at the peak"));
    Card* m_liveCard = new Card(tr("Live at the peak"), m_table);
    LiveMemory m_live;
    MonitorCard* m_monitors = new MonitorCard(MonitorCard::Reading::Memory);
};

} // namespace npuscope
