#include "comparing/evidence_card.h"

#include "charts/step_charts.h"
#include "charts/time_charts.h"
#include "present/comparison_tables.h"
#include "style/text.h"

namespace npuscope {
namespace {

enum EvidenceTab : std::uint8_t { TimelinesTab, ChartsTab, TraitsTab };

} // namespace

EvidenceCard::Panel EvidenceCard::makePanel(const QString& title)
{
    auto* chart = new Chart(title);
    auto* body = new OrMessage(chart);
    QWidget* whole = widgetOf(column({makeMutedLabel(title), {body, 1}}, 0));
    whole->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return {chart, body, whole};
}

EvidenceCard::EvidenceCard(TwinTimelines* timelines, KernelsPane* kernels)
{
    setObjectName("card");
    QSplitter* lanes = makeSplitter("kernelsSplitter", Qt::Horizontal, {{timelines, 560}, {kernels, 500}});
    QBoxLayout* charts =
        row({{m_steps.whole, 1}, {m_utilization.whole, 1}, {m_memory.whole, 1}, {m_loss.whole, 1}}, 16);
    QStackedWidget* stack = stackOf({lanes, widgetOf(charts), m_traits});
    setLayout(column({row({m_tabs, {timelines->controls(), 1}, {m_legend, 1}}, 16), {stack, 1}}, 4));
    layout()->setContentsMargins(15, 7, 15, 8);
    connect(m_tabs, &QTabBar::currentChanged, this, [this, stack, timelines](int tab) {
        timelines->controls()->setVisible(tab == TimelinesTab);
        stack->setCurrentIndex(tab);
        m_legend->setVisible(tab == ChartsTab);
    });
}

void EvidenceCard::setComparison(const Comparison& comparison, const std::array<ViewPtr, 2>& views,
                                 const std::vector<LegendEntry>& sides)
{
    const std::vector windows{comparison.base, comparison.other};
    m_legend->setEntries(sides);
    m_legend->setVisible(m_tabs->currentIndex() == ChartsTab);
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
    m_memory.whole->setVisible(std::ranges::any_of(windows, [](const CompareWindow& window) {
        return !mainMemoryCurve(window.figures->device->memory).time.empty();
    }));
    m_memory.chart->setSpec(withLegend(TimeCharts::memoryOfBoth(windows, sides)));

    std::vector<Trait> traits = comparison.traits;
    std::ranges::stable_sort(traits, {}, [](const Trait& trait) {
        return std::pair(trait.state() != Trait::State::Different, trait.state());
    });
    m_traits->setTable(traitTable(traits));
    const auto differing = std::ranges::count(traits, Trait::State::Different, &Trait::state);
    m_tabs->setTabText(TraitsTab, differing == 0 ? tr("What differs") : tr("What differs (%1)").arg(differing));
    m_tabs->setTabEnabled(TimelinesTab, hasOps);
    if (!hasOps)
        m_tabs->setCurrentIndex(windows[0].isSum() ? TraitsTab : ChartsTab);
}

void EvidenceCard::setLosses(std::vector<SampleLine> losses)
{
    m_loss.whole->setVisible(
        std::ranges::any_of(losses, [](const SampleLine& line) { return !line.values.empty(); }));
    ChartSpec spec = sampleChart(std::move(losses), AxisKind::Real);
    spec.legendIsElsewhere = true;
    m_loss.chart->setSpec(std::move(spec));
}

void EvidenceCard::showTimelines()
{
    m_tabs->setCurrentIndex(TimelinesTab);
}

} // namespace npuscope
