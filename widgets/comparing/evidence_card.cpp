#include "comparing/evidence_card.h"

#include "charts/step_charts.h"
#include "charts/time_charts.h"
#include "present/comparison_tables.h"
#include "style/text.h"

namespace npuscope {
namespace {

enum EvidenceTab : std::uint8_t {
    LayerBesideLayerTab,
    TimelinesTab,
    PipelinesTab,
    ChartsTab,
    TraitsTab,
    MemoryTab
};

} // namespace

EvidenceCard::Panel EvidenceCard::makePanel(const QString& title)
{
    auto* chart = new Chart(title);
    auto* body = new OrMessage(chart);
    QWidget* whole = widgetOf(column({makeMutedLabel(title), {body, 1}}, 0));
    whole->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return {chart, body, whole};
}

EvidenceCard::EvidenceCard(LayersPanel* layers, TwinTimelines* timelines, KernelsPane* kernels)
    : m_layers(layers), m_timelines(timelines)
{
    setObjectName("card");
    QSplitter* lanes = makeSplitter("kernelsSplitter", Qt::Horizontal, {{timelines, 560}, {kernels, 500}});
    QBoxLayout* charts =
        row({{m_steps.whole, 1}, {m_utilization.whole, 1}, {m_memory.whole, 1}, {m_loss.whole, 1}}, 16);
    m_stack = stackOf({layers, lanes, m_pipelines, widgetOf(charts), m_traits, m_peaks});
    QBoxLayout* header = row({m_tabs, {layers->controls(), 1}, {timelines->controls(), 1}, {m_legend, 1}}, 16);
    header->setAlignment(m_tabs, Qt::AlignLeft);
    setLayout(column({header, {m_stack, 1}}, 4));
    layout()->setContentsMargins(15, 7, 15, 8);
    connect(m_tabs, &QTabBar::currentChanged, this, &EvidenceCard::followTab);
    connect(m_tabs, &QTabBar::tabBarClicked, this, [this] { m_isTabChosen = true; });
}

void EvidenceCard::followTab()
{
    const int tab = m_tabs->currentIndex();
    m_stack->setCurrentIndex(tab);
    m_layers->controls()->setVisible(tab == LayerBesideLayerTab);
    m_timelines->controls()->setVisible(tab == TimelinesTab);
    m_legend->setVisible(tab == ChartsTab || tab == PipelinesTab);
}

void EvidenceCard::setComparison(const ComparisonAnswer& answer, const std::array<ViewPtr, 2>& views,
                                 const std::vector<LegendEntry>& sides)
{
    const Comparison& comparison = answer.comparison;
    const std::vector windows{comparison.base, comparison.other};
    m_layers->setComparison(comparison, answer.layers, views, {sides[0].title, sides[1].title});
    if (answer.kernelVersions)
        m_pipelines->setRow(shortName(answer.kernelVersions->name), *answer.kernelVersions);
    m_legend->setEntries(sides);
    const auto withLegend = [&](ChartSpec spec) {
        spec.legend = sides;
        spec.legendIsElsewhere = true;
        return spec;
    };
    m_steps.body->setMessage(
        views[0]->steps().empty() && views[1]->steps().empty() ? tr("Neither run has steps") : QString());
    m_steps.chart->setSpec(withLegend(StepCharts::ofBoth(views, sides)));
    const bool hasOps = !windows[0].ranges.empty() || !windows[1].ranges.empty();
    m_utilization.whole->setVisible(hasOps);
    m_utilization.chart->setSpec(withLegend(TimeCharts::utilizationOfRuns(windows, sides)));
    m_memory.whole->setVisible(std::ranges::any_of(
        windows, [](const CompareWindow& window) { return hasMemoryCurve(*window.figures); }));
    m_memory.chart->setSpec(withLegend(TimeCharts::memoryOfBoth(windows, sides)));

    std::vector<Trait> traits = comparison.traits;
    std::ranges::stable_sort(traits, {}, [](const Trait& trait) {
        return std::pair(trait.state() != Trait::State::Different, trait.state());
    });
    m_traits->setTable(traitTable(traits));
    const auto differing = std::ranges::count(traits, Trait::State::Different, &Trait::state);
    m_tabs->setTabText(TraitsTab, differing == 0 ? tr("What differs") : tr("What differs (%1)").arg(differing));
    const int before = m_tabs->currentIndex();
    offerTab(*m_tabs, LayerBesideLayerTab, !answer.layers.empty());
    offerTab(*m_tabs, TimelinesTab, hasOps);
    offerTab(*m_tabs, PipelinesTab, answer.kernelVersions.has_value());
    const std::array<int, 5> wanted{m_isTabChosen ? before : LayerBesideLayerTab, LayerBesideLayerTab,
                                    PipelinesTab, TimelinesTab, windows[0].isSum() ? TraitsTab : ChartsTab};
    m_tabs->setCurrentIndex(
        *std::ranges::find_if(wanted, [this](int tab) { return m_tabs->isTabEnabled(tab); }));
    followTab();
}

void EvidenceCard::setMemory(const std::array<Subject, 2>& sides)
{
    offerTab(*m_tabs, MemoryTab, m_peaks->setSides(sides));
}

void EvidenceCard::setLosses(std::vector<SampleLine> losses)
{
    m_loss.whole->setVisible(
        std::ranges::any_of(losses, [](const SampleLine& line) { return !line.values.empty(); }));
    ChartSpec spec = sampleChart(std::move(losses), AxisKind::Real);
    spec.legendIsElsewhere = true;
    m_loss.chart->setSpec(std::move(spec));
}

void EvidenceCard::offerPipelines(const QString& title, const OpDifference& row)
{
    if (!row.hasPipelines())
        return;
    m_pipelines->setRow(title, row);
    offerTab(*m_tabs, PipelinesTab, true);
}

void EvidenceCard::showTimelines()
{
    if (m_tabs->isTabEnabled(TimelinesTab))
        m_tabs->setCurrentIndex(TimelinesTab);
}

void EvidenceCard::showPart(LayerPart part)
{
    if (!m_tabs->isTabEnabled(LayerBesideLayerTab) || std::ranges::count(partsOfLayers, part) == 0)
        return;
    m_tabs->setCurrentIndex(LayerBesideLayerTab);
    m_layers->openPart(part);
}

} // namespace npuscope
