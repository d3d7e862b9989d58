#include "attached/monitor_card.h"
#include "base/statistics.h"
#include "charts/chart.h"
#include "charts/time_charts.h"
#include "hotspots/host_hotspots.h"
#include "pages/page.h"
#include "present/op_tables.h"
#include "present/quantities.h"
#include "present/wording.h"
#include "state/focus.h"
#include "style/text.h"
#include "tables/table_view.h"

namespace npuscope {

/// How busy each unit is over time, its peaks, and the longest gaps between them.
class UtilizationPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::UtilizationPage)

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

UtilizationPage::UtilizationPage(Focus& focus) : Page(focus)
{
    auto* chartCard = new Card(tr("Utilization"), m_chart, tr("drag to zoom, double-click for all"));
    chartCard->addControl(m_units);
    m_table->setRowsAreLinks();
    setExportedTable("idle-gaps", m_table);
    setContent(column({m_tiles, {chartCard, 1}, {m_gapsCard, 1}}, 12), m_monitors);
    connect(m_units, &QTabBar::currentChanged, this, &UtilizationPage::showUnit);
    connect(m_table, &TableView::rowActivated, this,
            [this](std::size_t line) { this->focus().showGap(m_gaps[line].range); });
}

void UtilizationPage::rebuild()
{
    m_monitors->setRun(*focus().run());
    constexpr std::size_t shownGaps = 100;
    m_table->setTable({});
    m_gaps.clear();
    if (!require(Capability::Timeline))
        return;
    const ViewPtr view = focus().view();
    const QSignalBlocker quiet(m_units);
    while (m_units->count() > 0)
        m_units->removeTab(0);
    m_units->addTab(qt(titleOf(Part::Core)));
    for (const Unit unit : allUnits) {
        if (view->unitBusy[indexOf(unit)].total() > 0 && unit != Unit::GpuKernel)
            m_units->setTabData(m_units->addTab(qt(titleOf(unit))), static_cast<int>(unit));
    }
    showUnit();
    m_job.start([view](Progress&) { return longestIdleGaps(*view->figures, shownGaps); });
}

void UtilizationPage::showUnit()
{
    const ViewPtr view = focus().view();
    const DeviceFigures& figures = *view->figures;
    const QVariant chosen = m_units->tabData(m_units->currentIndex());
    const std::optional<Unit> unit = chosen.isValid() ? std::optional(allUnits[chosen.toInt()]) : std::nullopt;
    const Coverage& busy = unit ? view->unitBusy[indexOf(*unit)] : figures.activity.core();
    const Peaks peaks = unit ? figures.peaksOf(busy) : *figures.peaks;
    m_chart->setSpec(
        TimeCharts::utilization(view, unit, peaks, [this](TimeRange range) { focus().showRange(range); }));

    TileRow& tiles = *m_tiles;
    const QString unknown = QStringLiteral("–");
    const std::int64_t count = std::ssize(peaks.all);
    const QString where =
        figures.perStep ? tr("%1 per step").arg(shareOf(count, std::ssize(figures.windowRanges)), 0, 'f', 1)
                        : tr("in the capture");
    tiles[0].set(tr("Peaks"), countText(count),
                 tr("%1; %2 busy overall").arg(where, qt(formatShare(figures.shareOfWindow(busy), 0))));
    tiles[1].set(tr("Peak height"), count > 0 ? qt(formatShare(peaks.height, 0)) : unknown,
                 tr("median, in bins of %1").arg(durationText(peaks.binLength)));
    tiles[2].set(tr("Peak length"), count > 0 ? durationText(peaks.length) : unknown,
                 tr("median, above half the highest"));
    tiles[3].set(tr("Period"), peaks.period ? durationText(*peaks.period) : unknown,
                 peaks.period ? tr("median, start to start") : tr("needs two peaks"));
}

void UtilizationPage::showGaps(std::vector<IdleGap> gaps)
{
    m_gaps = std::move(gaps);
    const DeviceView& view = *focus().view();
    const bool hasHost = std::ranges::any_of(
        view.capture->tracks, [](const Track& track) { return !track.device && track.slices.size() > 0; });
    m_table->setTable(withoutBlankColumns(idleGapTable(view, m_gaps)));
    m_gapsCard->setHint(hasHost ? tr("click one to see it in the timeline")
                                : tr("host calls were not recorded; in PyTorch profile CPU activity too"));
    m_gapsCard->setMessage(m_gaps.empty() ? tr("The device was never idle") : QString(),
                           tr("An op was running at every moment from the first to the last."));
}

extern const PageEntry utilizationPageEntry{
    "utilization", makePage<UtilizationPage>, [](const Run& run, const DeviceView& view) {
        return !run.attachments.monitors.empty() || (view.figures && view.figures->span);
    }};

} // namespace npuscope
