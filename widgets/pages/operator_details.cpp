#include "pages/operator_details.h"

#include "charts/time_charts.h"
#include "style/text.h"
#include "style/theme.h"
#include "timeline/event_sheets.h"

namespace npuscope {
namespace {

constexpr int callsTab = 0;
/// This tab lists kernels or cores.
constexpr int extraTab = 2;

constexpr std::size_t mostCalls = 2000;
/// Fewer calls are quicker to read in their list.
constexpr std::size_t fewestForHistogram = 8;

OpListing listCores(const DeviceRef& device, Row op)
{
    const std::span<const CoreRun> runs = coreRunsOf(*device.device, op);
    const Table table = coreTable(device, runs);
    // The title of the card names the kernel.
    std::vector<std::string_view> keys;
    for (const TableColumn& column : std::span(table.columns).subspan(1))
        keys.emplace_back(column.key);
    return {table.select(keys), std::vector<Row>(runs.size(), op)};
}

} // namespace

OperatorDetails::OperatorDetails(Focus& focus) : m_focus(focus)
{
    m_listCard->addControl(m_tabs);

    m_table->setSpareColumns(
        {"stream", "start_ns", "mean_ns", "unit", "pipes.move", "pipes.store", "pipes.scalar"});
    QFrame* facts = frameOf(column({m_sheet}), {15, 12, 8, 10});
    for (QWidget* part : std::initializer_list<QWidget*>{m_listCard, m_histogramCard, facts})
        part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setLayout(row({{m_listCard, 9}, {m_histogramCard, 4}, {facts, 5}}, 12));
    connect(m_tabs, &QTabBar::currentChanged, this, &OperatorDetails::showListing);
    connect(m_table, &TableView::rowActivated, this, [this](std::size_t line) {
        m_focus.showEvent(EventRef::op(m_findings.listings[m_tabs->currentIndex()].ops[line]), m_hotspot->ops);
    });
}

void OperatorDetails::setHotspot(const std::shared_ptr<const Hotspot>& hotspot, Grouping by,
                                 std::optional<TimeRange> range)
{
    m_hotspot = hotspot;
    m_findings = {};
    m_table->setTable({});
    setVisible(hotspot != nullptr);
    if (!hotspot) {
        m_job.cancel();
        return;
    }
    const bool withKernels = by == Grouping::FrameworkOp && hotspot->name != unlinkedName;
    const bool withCores = !coreRunsOf(*m_focus.view()->figures->device.device, hotspot->longest).empty();
    const QString extra = withCores ? tr("Cores") : tr("Kernels");
    if (m_tabs->count() > extraTab && (!(withKernels || withCores) || m_tabs->tabText(extraTab) != extra)) {
        m_tabs->setCurrentIndex(callsTab);
        m_tabs->removeTab(extraTab);
    }
    if ((withKernels || withCores) && m_tabs->count() == extraTab)
        m_tabs->setCurrentIndex(m_tabs->addTab(extra));
    // The table of cores needs the room, and says all that these two would.
    m_histogramCard->setVisible(!withCores && hotspot->ops.size() >= fewestForHistogram);
    m_sheet->parentWidget()->setVisible(!withCores);
    m_job.start([figures = m_focus.view()->figures, hotspot, withKernels, range](Progress&) {
        const DeviceRef& device = figures->device;
        OpListing calls = listCalls(*figures, hotspot->ops, mostCalls);
        calls.table = calls.table.select({"name", "step", "start_ns", "duration_ns", "stream"});
        OpListing extraListing = listCores(device, hotspot->longest);
        if (withKernels && extraListing.ops.empty())
            extraListing =
                listKernels(device, groupByCall(device->ops, device->ops.frameworkOp[hotspot->longest], range));
        return Findings{{std::move(calls), listShapes(device, groupByShape(device->ops, hotspot->ops)),
                         std::move(extraListing)},
                        durationHistogram(device->ops, hotspot->ops, 36),
                        meanPipeRatios(device->ops, hotspot->ops)};
    });
}

void OperatorDetails::showFindings(Findings findings)
{
    m_findings = std::move(findings);
    m_listCard->setTitle(
        shortName(windowTranslator()(titleOf(PlaceName{m_hotspot->name, m_hotspot->unplaced}))).left(80));
    showListing();
    m_histogram->setSpec(TimeCharts::histogram(m_findings.histogram, theme().of(m_hotspot->unit)));

    const DeviceView& view = *m_focus.view();
    m_sheet->begin();
    EventSheets::addEfficiency(*m_sheet, m_hotspot->efficiency, view.figures->device->vendor);
    const bool hasPipes = EventSheets::addPipes(*m_sheet, m_findings.pipes, m_hotspot->unit);
    if (view.ops().isTimed(m_hotspot->longest))
        EventSheets::addLaunch(*m_sheet, view, EventRef::op(m_hotspot->longest), false,
                               [this](EventRef event) { m_focus.showEvent(event); });
    if (!hasPipes && view.figures->device->vendor == Vendor::Ascend && isCore(m_hotspot->unit)) {
        m_sheet->addHeading(tr("Pipelines"));
        m_sheet->addLine(
            tr("No usable counters were recorded. Profile with aic_metrics set to PipeUtilization."));
    }
    m_sheet->end();
}

void OperatorDetails::showListing()
{
    if (!m_hotspot || m_findings.listings[callsTab].ops.empty())
        return;
    const OpListing& listing = m_findings.listings[m_tabs->currentIndex()];
    m_table->setTable(withoutBlankColumns(listing.table));
    m_listCard->setHint(m_tabs->currentIndex() == callsTab && m_hotspot->ops.size() > mostCalls
                            ? tr("longest %1").arg(countText(mostCalls))
                            : QString());
    m_listCard->setMessage(listing.ops.empty() ? tr("No shapes were recorded") : QString(),
                           tr("In PyTorch set record_shapes=True; on Ascend profile at Level1."));
}

} // namespace npuscope
