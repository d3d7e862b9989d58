#pragma once

#include "attached/monitor_card.h"
#include "memory/memory_use.h"
#include "pages/page.h"

namespace npuscope {

class Chart;
class TableView;

/// Device memory over time, its peak, and what was live then.
class MemoryPage : public Page {
    Q_OBJECT

public:
    explicit MemoryPage(Focus& focus);

protected:
    void rebuild() override;

private:
    void fillTiles(const DeviceView& view, CounterPeak peak);

    TileRow* m_tiles;
    Chart* m_chart;
    TableView* m_table;
    Card* m_liveCard;
    LiveMemory m_live;
    MonitorCard* m_monitors = new MonitorCard(MonitorCard::Reading::Memory);
};

} // namespace npuscope
