#include "charts/chart.h"
#include "charts/parts_bar.h"
#include "charts/step_charts.h"
#include "hotspots/placement.h"
#include "pages/page.h"
#include "present/op_tables.h"
#include "state/focus.h"
#include "tables/table_view.h"

namespace npuscope {

/// Which unit ran what: AI Core against AI CPU, by op type and over the steps.
class PlacementPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::PlacementPage)

public:
    explicit PlacementPage(Focus& focus);

protected:
    void rebuild() override;
    void followRun() override {}

private:
    void showPlacement(Placement placement);
    void drawSteps();

    PartsBar* m_units = new PartsBar(tr("Time by unit"), 28);
    TableView* m_table = new TableView(tr("Placement by op type"));
    Chart* m_chart = new Chart(tr("Placement over the steps"));
    QTabBar* m_measure = makeSmallTabs({tr("Time"), tr("Count")});
    Card* m_unitsCard = new Card(tr("Where the ops ran"), m_units);
    Card* m_tableCard = new Card(tr("By op type"), m_table);
    Card* m_chartCard = new Card(tr("Over the steps"), m_chart);
    Placement m_placement;
    ViewJob<Placement> m_job{focus(), [this](Placement placement) { showPlacement(std::move(placement)); }};
};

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
    m_chart->setSpec(StepCharts::stacked(view, stacksByUnit(m_placement, m_measure->currentIndex() == 1),
                                         [this](std::size_t step) { openStep(step); }));
}

extern const PageEntry placementPageEntry{
    "placement", makePage<PlacementPage>,
    [](const Run&, const DeviceView& view) { return view.figures && view.figures->has(Capability::Ops); }};

} // namespace npuscope
