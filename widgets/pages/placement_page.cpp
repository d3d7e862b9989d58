#include "pages/placement_page.h"

#include "charts/step_charts.h"
#include "pages/page.h"
#include "present/op_tables.h"

#include <QTabBar>

namespace npuscope {

PlacementPage::PlacementPage(Focus& focus) : Page(focus)
{
    m_chartCard->addControl(m_measure);
    m_unitsCard->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_table->setSpareColumns({"other.count", "mix.count", "ai_vector.count"});
    setExportedTable("placement", m_table);
    setContent(column({m_unitsCard, {m_tableCard, 3}, {m_chartCard, 2}}, 12));
    connect(m_measure, &QTabBar::currentChanged, this, &PlacementPage::drawSteps);
    connect(m_table, &TableView::rowActivated, this, [this](std::size_t line) {
        this->focus().showOperator(m_placement.types[line].type, std::nullopt);
    });
}

void PlacementPage::rebuild()
{
    m_table->setTable({});
    m_placement = {};
    if (require(Capability::Ops))
        m_job.start([figures = focus().view()->figures](Progress&) { return analysePlacement(*figures); });
}

void PlacementPage::showPlacement(Placement placement)
{
    m_placement = std::move(placement);
    if (m_placement.types.empty()) {
        explain(tr("Only collectives and copies were recorded"),
                tr("Placement is about the ops that compute. On Ascend, record them with task tracing on."));
        return;
    }
    const auto onAiCpu = std::ranges::count_if(m_placement.types, [](const TypePlacement& type) {
        return type.units[indexOf(Unit::AiCpu)].count > 0;
    });
    const auto onBoth = std::ranges::count_if(m_placement.types, &TypePlacement::onBoth);
    m_units->setPortions(portionsOf(m_placement.units));
    m_unitsCard->setHint(focus().view()->figures->device->vendor == Vendor::Gpu
                             ? tr("a GPU runs all kernels on one kind of unit")
                             : tr("summed durations, without collectives and copies"));
    m_table->setTable(placementTable(m_placement));
    m_tableCard->setHint(onAiCpu == 0 ? tr("none ran on the AI CPU")
                                      : tr("on the AI CPU: %1 of %2 types, %3 of them also on a core")
                                            .arg(onAiCpu)
                                            .arg(m_placement.types.size())
                                            .arg(onBoth));
    drawSteps();
}

void PlacementPage::drawSteps()
{
    const ViewPtr view = focus().view();
    m_chartCard->setMessage(view->figures->perStep ? QString() : tr("No steps with ops were recorded"),
                            stepAdvice());
    m_measure->setVisible(view->figures->perStep);
    m_chart->setSpec(StepCharts::byUnit(view, m_placement, m_measure->currentIndex() == 1,
                                        [this](std::size_t step) { openStep(step); }));
}

extern const PageEntry placementPageEntry{
    "placement", makePage<PlacementPage>,
    [](const Run&, const DeviceView& view) { return view.figures && view.figures->has(Capability::Ops); }};

} // namespace npuscope
