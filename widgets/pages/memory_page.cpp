#include "attached/monitor_card.h"
#include "base/statistics.h"
#include "charts/chart.h"
#include "charts/time_charts.h"
#include "memory/owners_card.h"
#include "pages/page.h"
#include "present/memory_tables.h"
#include "present/quantities.h"
#include "state/focus.h"
#include "style/kept_choices.h"
#include "style/text.h"

namespace npuscope {

/// Device memory over time, who holds it at the peak or at any moment, and what to shrink.
class MemoryPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::MemoryPage)

public:
    explicit MemoryPage(Focus& focus);

protected:
    void rebuild() override;

private:
    void followSource();
    /// With no moment it asks about the peak.
    void ask(std::optional<Nanos> moment);
    void showAnswer(const std::shared_ptr<const MemoryAnswer>& answer);
    void showAdvice(const MemoryAnswer& answer);
    void openAllocation(const AliveAllocation& allocation);
    void fillTilesOfProfile(const MemorySource& source);
    void fillTilesOfSnapshot(const MemorySource& source);

    TileRow* m_tiles = new TileRow;
    CardScroller* m_advice = new CardScroller(tr("What to shrink"));
    Chart* m_chart = new Chart(tr("Memory"));
    QComboBox* m_source = keptAs("curve", makeCombo(tr("Source of the memory figures"), {}, 24));
    QComboBox* m_by = keptAs("owners", makeCombo(tr("Owners")));
    QPushButton* m_toPeak = makeSmallButton(tr("Back to the peak"), [this] { ask({}); });
    OwnersCard* m_owners = new OwnersCard;
    MonitorCard* m_monitors = new MonitorCard(MonitorCard::Reading::Memory);
    std::optional<Nanos> m_moment;
    /// The chart keeps its zoom while only the moment or the kind of owner changes.
    bool m_keepsZoom = false;
    ViewJob<std::shared_ptr<const MemoryAnswer>> m_job{
        focus(), [this](const std::shared_ptr<const MemoryAnswer>& answer) { showAnswer(answer); }};
};

MemoryPage::MemoryPage(Focus& focus) : Page(focus)
{
    setExportedTable("memory", m_owners->table());
    auto* adviceCard = new Card(tr("What to shrink"), m_advice);
    auto* chartCard = new Card(tr("Device memory"), m_chart, tr("click a moment · drag to zoom"));
    chartCard->addControl(m_source);
    m_owners->addControl(m_toPeak);
    m_owners->addControl(m_by);
    for (QWidget* card : {adviceCard, chartCard}) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        card->setMinimumHeight(200);
    }
    m_owners->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_owners->setMinimumHeight(200);
    setContent(column({m_tiles, {row({{adviceCard, 1}, {chartCard, 1}}, 12), 1}, {m_owners, 1}}, 12),
               m_monitors);
    connect(m_source, &QComboBox::activated, this, &MemoryPage::followSource);
    connect(m_by, &QComboBox::activated, this, [this] { ask(m_moment); });
    connect(m_owners, &OwnersCard::allocationActivated, this, &MemoryPage::openAllocation);
}

void MemoryPage::rebuild()
{
    m_monitors->setRun(*focus().run());
    m_source->clear();
    for (const MemorySource& source : memorySourcesOf(focus().subject()))
        m_source->addItem(qt(titleOf(source)));
    m_source->setVisible(m_source->count() > 1);
    if (m_source->count() > 0) {
        followSource();
        return;
    }
    m_job.cancel();
    m_owners->clear();
    const Lack lack = lackOfMemory(focus().subject());
    explain(qt(lack.what), qt(lack.remedy));
}

void MemoryPage::followSource()
{
    const MemorySource source = memorySourcesOf(focus().subject()).at(m_source->currentIndex());
    if (source.snapshot())
        fillTilesOfSnapshot(source);
    else
        fillTilesOfProfile(source);
    offerOwnerKinds(*m_by, source.ownerKinds());
    m_chart->setSpec({});
    m_owners->clear();
    m_keepsZoom = false;
    ask({});
}

void MemoryPage::ask(std::optional<Nanos> moment)
{
    m_moment = moment;
    m_toPeak->setVisible(moment.has_value());
    const MemoryRequest request{
        .by = chosenOwnerKind(*m_by), .source = m_source->currentIndex(), .moment = moment};
    m_job.start([subject = focus().subject(), request](Progress&) {
        return std::make_shared<const MemoryAnswer>(askMemory(subject, request));
    });
}

void MemoryPage::showAnswer(const std::shared_ptr<const MemoryAnswer>& answer)
{
    showAdvice(*answer);
    m_owners->setTitle(qt(answer->headline));
    m_owners->setAnswer(answer);
    const ChartSpan zoom = m_chart->view();
    m_chart->setSpec(TimeCharts::memory({answer, &answer->source}, answer->owners.moment,
                                        [this](Nanos moment) { ask(moment); }));
    m_chart->setMarkedRange(focus().range());
    if (std::exchange(m_keepsZoom, true))
        m_chart->setView(zoom);
}

void MemoryPage::showAdvice(const MemoryAnswer& answer)
{
    QBoxLayout* lines = column({}, 8);
    for (const MemoryAdvice& advice : answer.advice)
        lines->addLayout(
            column({makeText(qt(advice.because), "", QFont::DemiBold), makeText(qt(advice.remedy))}, 1));
    for (const Message& remark : answer.remarks)
        lines->addWidget(makeText(qt(remark), "muted"));
    lines->addStretch();
    m_advice->setContent(widgetOf(lines));
}

void MemoryPage::openAllocation(const AliveAllocation& allocation)
{
    if (!memorySourcesOf(focus().subject()).at(m_source->currentIndex()).figures())
        return;
    if (allocation.op)
        focus().showOps(std::array{*allocation.op});
    else
        focus().showRange({allocation.from, std::max(allocation.from + 1,
                                                     allocation.until.value_or(focus().view()->extent().end))});
}

void MemoryPage::fillTilesOfSnapshot(const MemorySource& source)
{
    TileRow& tiles = *m_tiles;
    const SnapshotDevice& device = *source.snapshotDevice();
    const CounterPeak peak = source.peak();
    tiles[0].set(tr("Peak requested"), qt(formatBytes(std::llround(peak.value))),
                 qt(describeMoment(source, peak.time)));
    tiles[1].set(tr("Reserved at the end"), qt(formatBytes(device.reservedBytes)), tr("held by the allocator"));
    tiles[2].set(tr("Cache at the end"), qt(formatBytes(device.freeSegmentBytes)),
                 tr("in completely free segments"));
    tiles[3].set(tr("Fragmented at the end"), qt(formatBytes(device.fragmentedBytes)),
                 tr("free between blocks"));
}

void MemoryPage::fillTilesOfProfile(const MemorySource& source)
{
    TileRow& tiles = *m_tiles;
    const DeviceRef& device = source.figures()->device;
    const DeviceMemory& memory = device->memory;
    const CounterPeak peak = source.peak();
    const QString unknown = QStringLiteral("–");
    const std::int64_t bytes = std::llround(peak.value);
    const std::optional<std::size_t> step = stepAt(device->steps, peak.time);
    const QString when = qt(describeMoment(source, peak.time));
    QString title = tr("Peak allocated");
    if (memory.peakIsImpossible())
        title = tr("Impossible reading");
    else if (memory.peakIsOfProcess())
        title = tr("Peak of the process");
    tiles[0].set(title, qt(formatBytes(bytes)),
                 step ? tr("%1, in step %2").arg(when).arg(device->steps[*step].number) : when);
    const std::optional<CounterPeak> reserved = peakOf(memory.reserved);
    tiles[1].set(tr("Peak reserved"), reserved ? qt(formatBytes(std::llround(reserved->value))) : unknown,
                 reserved ? tr("held by the allocator") : tr("not recorded"));
    const std::optional<CounterPeak> process = peakOf(memory.process);
    tiles[2].set(tr("Whole process"), process ? qt(formatBytes(std::llround(process->value))) : unknown,
                 process ? tr("includes the runtime") : tr("not recorded"));
    const std::optional<std::int64_t> capacity = memory.capacityBytes;
    tiles[3].set(tr("Capacity"), capacity ? qt(formatBytes(*capacity)) : unknown,
                 capacity ? tr("the peak takes %1").arg(qt(formatShare(shareOf(bytes, *capacity), 0)))
                          : tr("not recorded; npu-smi info shows it"));
}

extern const PageEntry memoryPageEntry{
    "memory", makePage<MemoryPage>, [](const Run& run, const DeviceView& view) {
        return !run.attachments.monitors.empty() || !run.attachments.snapshots.empty() ||
               (view.figures && view.figures->has(Capability::Memory));
    }};

} // namespace npuscope
