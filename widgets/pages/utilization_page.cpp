#include "attached/monitor_card.h"
#include "base/statistics.h"
#include "charts/chart.h"
#include "charts/time_charts.h"
#include "pages/idle_card.h"
#include "pages/page.h"
#include "present/quantities.h"
#include "present/wording.h"
#include "state/focus.h"
#include "style/kept_choices.h"
#include "style/text.h"

namespace npuscope {

/// How busy each unit is over time, its peaks, and why the device is idle between them.
class UtilizationPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::UtilizationPage)

public:
    explicit UtilizationPage(Focus& focus);

    std::optional<Export> exported() const override;

protected:
    void rebuild() override;
    void followRange() override;

private:
    void showUnit();

    TileRow* m_tiles = new TileRow;
    QTabBar* m_units = keptAs("unit", makeSmallTabs({}));
    Chart* m_chart = new Chart(tr("Utilization"));
    IdleCard* m_idle = new IdleCard(focus());
    MonitorCard* m_monitors = new MonitorCard(MonitorCard::Reading::Utilization);
};

UtilizationPage::UtilizationPage(Focus& focus) : Page(focus)
{
    auto* chartCard = new Card(tr("Utilization"), m_chart, tr("drag to zoom, double-click for all"));
    chartCard->addControl(m_units);
    setContent(column({m_tiles, {chartCard, 1}, {m_idle, 1}}, 12), m_monitors);
    connect(m_units, &QTabBar::currentChanged, this, &UtilizationPage::showUnit);
}

void UtilizationPage::rebuild()
{
    m_monitors->setRun(*focus().run());
    if (!require(Capability::Timeline))
        return;
    const ViewPtr view = focus().view();
    const QSignalBlocker quiet(m_units);
    while (m_units->count() > 0)
        m_units->removeTab(0);
    m_units->addTab(qt(titleOf(Part::Core)));
    for (const Unit unit : allUnits) {
        if (view->lanes().unitBusy[indexOf(unit)].total() > 0 && unit != Unit::GpuKernel)
            m_units->setTabData(m_units->addTab(qt(titleOf(unit))), static_cast<int>(unit));
    }
    showUnit();
    m_idle->rebuild();
}

void UtilizationPage::followRange()
{
    if (focus().subject().has(Capability::Timeline))
        m_idle->followRange();
}

std::optional<Page::Export> UtilizationPage::exported() const
{
    return focus().subject().has(Capability::Timeline) ? std::optional(m_idle->exported()) : std::nullopt;
}

void UtilizationPage::showUnit()
{
    const ViewPtr view = focus().view();
    const DeviceFigures& figures = *view->figures;
    const QVariant chosen = m_units->tabData(m_units->currentIndex());
    const std::optional<Unit> unit = chosen.isValid() ? std::optional(allUnits[chosen.toInt()]) : std::nullopt;
    const Coverage& busy = unit ? view->lanes().unitBusy[indexOf(*unit)] : figures.activity.core();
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

extern const PageEntry utilizationPageEntry{
    "utilization", makePage<UtilizationPage>, [](const Run& run, const DeviceView& view) {
        return !run.attachments.monitors.empty() || (view.figures && view.figures->span);
    }};

} // namespace npuscope
