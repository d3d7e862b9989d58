#include "attached/monitor_card.h"
#include "base/statistics.h"
#include "charts/chart.h"
#include "charts/time_charts.h"
#include "memory/memory_use.h"
#include "pages/page.h"
#include "present/op_tables.h"
#include "present/quantities.h"
#include "style/text.h"
#include "tables/table_view.h"

namespace npuscope {

/// Device memory over time, its peak, and what was live then.
class MemoryPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::MemoryPage)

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

MemoryPage::MemoryPage(Focus& focus) : Page(focus)
{
    setExportedTable("allocations", m_table);
    setContent(column({m_tiles,
                       {new Card(tr("Device memory"), m_chart, tr("▾ the peak · drag to zoom")), 1},
                       {m_liveCard, 1}},
                      12),
               m_monitors);
    connect(m_table, &TableView::rowActivated, this, [this](std::size_t line) {
        const Allocation& allocation = m_live.allocations[line];
        this->focus().showRange(
            {allocation.from,
             std::max(allocation.from + 1, allocation.until.value_or(this->focus().view()->extent().end))});
    });
}

void MemoryPage::fillTiles(const DeviceView& view, CounterPeak peak)
{
    TileRow& tiles = *m_tiles;
    const DeviceMemory& memory = view.figures->device->memory;
    const QString unknown = QStringLiteral("–");
    const std::int64_t bytes = std::llround(peak.value);
    const std::optional<std::size_t> step = stepAt(view.steps(), peak.time);
    const QString when = tr("at %1").arg(durationText(peak.time - view.extent().start));
    QString title = tr("Peak allocated");
    if (memory.peakIsImpossible())
        title = tr("Impossible reading");
    else if (memory.peakIsOfProcess())
        title = tr("Peak of the process");
    tiles[0].set(title, qt(formatBytes(bytes)),
                 step ? tr("%1, in step %2").arg(when).arg(view.steps()[*step].number) : when);
    const std::optional<CounterPeak> reserved = peakOf(memory.reserved);
    tiles[1].set(tr("Peak reserved"), reserved ? qt(formatBytes(std::llround(reserved->value))) : unknown,
                 reserved ? tr("held by the allocator") : tr("not recorded"));
    const std::optional<CounterPeak> process = peakOf(memory.process);
    tiles[2].set(tr("Whole process"), process ? qt(formatBytes(std::llround(process->value))) : unknown,
                 process ? tr("with the runtime's own") : tr("not recorded"));
    const std::optional<std::int64_t> capacity = memory.capacityBytes;
    tiles[3].set(tr("Capacity"), capacity ? qt(formatBytes(*capacity)) : unknown,
                 capacity ? tr("the peak takes %1").arg(qt(formatShare(shareOf(bytes, *capacity), 0)))
                          : tr("not recorded; npu-smi info shows it"));
}

void MemoryPage::rebuild()
{
    m_monitors->setRun(*focus().run());
    const ViewPtr view = focus().view();
    const std::optional<CounterPeak> peak =
        view->figures ? peakOf(mainMemoryCurve(view->figures->device->memory)) : std::nullopt;
    m_table->setTable({});
    if (!peak) {
        explain(tr("Memory use was not recorded"),
                tr("In PyTorch and torch_npu profile with profile_memory=True; with msprof add "
                   "--sys-hardware-mem=on. Raw JOB folders, the trace JSON of TensorFlow, and PyTorch traces "
                   "of 2021 hold no memory totals."));
        return;
    }
    fillTiles(*view, *peak);
    m_chart->setSpec(TimeCharts::memory(view, [this](TimeRange range) { focus().showRange(range); }));
    m_live = liveAt(view->figures->device->memory, peak->time);
    m_table->setTable(allocationTable(view->figures->device, m_live));
    const std::int64_t older = std::llround(peak->value) - m_live.bytes;
    const QString listed = tr("%1 in %2 allocations")
                               .arg(qt(formatBytes(m_live.bytes)), countText(std::ssize(m_live.allocations)));
    m_liveCard->setHint(
        older > 0 ? tr("%1; the other %2 were allocated before the capture").arg(listed, qt(formatBytes(older)))
                  : listed);
    m_liveCard->setMessage(
        m_live.allocations.empty() ? tr("No allocation that was live at the peak was recorded") : QString(),
        tr("Profile with profile_memory=True and CPU activity, from before the memory is allocated."));
}

extern const PageEntry memoryPageEntry{
    "memory", makePage<MemoryPage>, [](const Run& run, const DeviceView& view) {
        return !run.attachments.monitors.empty() || (view.figures && view.figures->has(Capability::Memory));
    }};

} // namespace npuscope
