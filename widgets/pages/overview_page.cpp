#include "attached/monitor_card.h"
#include "base/parallel.h"
#include "base/unicode.h"
#include "charts/chart.h"
#include "charts/parts_bar.h"
#include "charts/step_charts.h"
#include "logs/monitor_figures.h"
#include "pages/budget_card.h"
#include "pages/facts_card.h"
#include "pages/host_card.h"
#include "pages/kernel_panel.h"
#include "pages/page.h"
#include "pages/plan_card.h"
#include "pages/what_if_card.h"
#include "present/op_tables.h"
#include "present/wording.h"
#include "questions/hotspot_questions.h"
#include "questions/summary_question.h"
#include "state/focus.h"
#include "style/text.h"
#include "style/theme.h"
#include "tables/table_view.h"

namespace npuscope {

namespace {

/// Leaves out the counts of ops, so that the legend is short.
std::vector<Portion> briefPortionsOf(const PerUnit<Tally>& units)
{
    std::vector<Portion> portions = portionsOf(units);
    const Nanos whole = std::accumulate(portions.begin(), portions.end(), Nanos{0},
                                        [](Nanos sum, const Portion& portion) { return sum + portion.time; });
    // The legend would grow by a line for what cannot be seen in the bar.
    std::erase_if(portions, [&](const Portion& portion) {
        return portion.time * 100 < whole && portion.title != qt(titleOf(Unit::AiCpu));
    });
    for (Portion& portion : portions)
        portion.remark.clear();
    return portions;
}

} // namespace

/// The first screen: where the time goes on the left, and what to change on the right.
class OverviewPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::OverviewPage)

public:
    explicit OverviewPage(Focus& focus);

    std::optional<Export> exported() const override;

protected:
    bool needsLanes() const override { return false; }
    void rebuild() override;
    void followRange() override;

private:
    using ContentPtr = std::shared_ptr<const BudgetCard::Content>;

    /// The left side has only the cards that the input can fill.
    void chooseCards(const SummaryAnswer& summary);
    void showHeadline(const SummaryAnswer& summary);
    void listKernels(const SummaryAnswer& summary);
    void showChosenKernel();
    /// The budget is shown at once, and again with its findings when they come.
    void showDiagnosis(const ContentPtr& content);
    void showHotspots(const HotspotAnswer& answer);

    QLabel* m_headline = makeText({}, "", QFont::DemiBold, 20);
    QLabel* m_subline = new ElidedLabel(12, QFont::Normal, "muted");
    QLabel* m_caveats = makeText({}, "warm", QFont::Normal, 12);

    BudgetCard* m_budget = new BudgetCard(focus());
    PartsBar* m_parts = new PartsBar(tr("Time by unit"), 10);
    TableView* m_top = new TableView(tr("Top op types"));
    Card* m_topCard = new Card(tr("Top op types"), widgetOf(column({m_parts, {m_top, 1}}, 2)));
    HostCard* m_hostCard = new HostCard(focus());
    Chart* m_steps = new Chart(tr("Step time"));
    Card* m_stepsCard = new Card(tr("Step time"), m_steps);
    MonitorCard* m_monitors = new MonitorCard(MonitorCard::Reading::Utilization);
    FactsCard* m_facts = new FactsCard;
    // The budget gets the room first, and takes no more than it needs.
    QWidget* m_left = widgetOf(column(
        {{m_budget, 100}, {m_topCard, 1}, {m_hostCard, 1}, {m_stepsCard, 1}, {m_monitors, 1}, {m_facts, 1}}));

    PlanCard* m_plan = new PlanCard(focus());
    WhatIfCard* m_whatIf = new WhatIfCard(focus());
    QStackedWidget* m_right = stackOf({m_plan, m_whatIf});
    QWidget* m_sides = widgetOf(row({{m_left, 19}, {m_right, 20}}));

    // A kernel test has these in place of the two sides.
    QComboBox* m_kernels = makeCombo(qt(Message("kernel-test.kernel")), {}, 28);
    KernelPanel* m_kernel = new KernelPanel(focus());

    ContentPtr m_content;

    ViewJob<ContentPtr> m_diagnosisJob{focus(), [this](const ContentPtr& content) { showDiagnosis(content); }};
    HotspotQuery m_query;
    /// For an answer of averages, which has no sums by unit.
    PerUnit<Tally> m_allUnits{};
    /// The hotspots are null while the table of op types is empty or lists averages.
    std::shared_ptr<const Hotspots> m_hotspots;
    ViewJob<HotspotAnswer> m_job{focus(), [this](const HotspotAnswer& answer) { showHotspots(answer); }};
};

OverviewPage::OverviewPage(Focus& focus) : Page(focus)
{
    m_top->setRowsAreLinks();
    for (QWidget* card : std::initializer_list<QWidget*>{m_topCard, m_hostCard, m_stepsCard, m_monitors}) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        card->setMinimumHeight(170);
    }
    for (QWidget* side : std::initializer_list<QWidget*>{m_left, m_right})
        side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_left->layout()->setSizeConstraint(QLayout::SetMinAndMaxSize);
    m_right->setMinimumHeight(280);
    setContent(column(
        {row({{column({m_headline, m_subline, m_caveats}, 2), 1}, m_kernels}), {m_sides, 1}, {m_kernel, 1}}));

    connect(m_kernels, &QComboBox::activated, this, &OverviewPage::showChosenKernel);
    connect(&focus, &Focus::leavingView, this, [this] { m_content.reset(); });
    connect(m_top, &TableView::rowActivated, this, [this](std::size_t line) {
        if (const auto hotspots = m_hotspots)
            this->focus().showEvent(EventRef::op(hotspots->rows[line].longest), hotspots->rows[line].ops);
    });
    connect(m_plan, &PlanCard::whatIfRequested, this, [this] {
        m_right->setCurrentWidget(m_whatIf);
        m_whatIf->open();
    });
    const auto showPlan = [this] { m_right->setCurrentWidget(m_plan); };
    connect(m_whatIf, &WhatIfCard::closed, this, showPlan);
    connect(&focus, &Focus::leavingView, this, showPlan);
}

std::optional<Page::Export> OverviewPage::exported() const
{
    if (m_right->currentWidget() != m_whatIf)
        return std::nullopt;
    return Export{QStringLiteral("whatif"), m_whatIf->shownTable()};
}

void OverviewPage::chooseCards(const SummaryAnswer& summary)
{
    const Subject& subject = summary.subject;
    m_sides->setVisible(!summary.kernel);
    m_kernel->setVisible(summary.kernel.has_value());
    // The headline says all that a budget of one line would.
    m_budget->setVisible(summary.budget && summary.budget->rows.size() > 1);
    m_topCard->setVisible(subject.has(Capability::Ops));
    m_hostCard->setVisible(!subject.figures && !subject.capture->tracks.empty());
    m_stepsCard->setVisible(focus().view()->steps().size() > 1 &&
                            !(subject.figures && subject.figures->budget));
    // A single reading of each device, or nothing but zeros, would draw as an empty chart.
    const MonitorSummary monitors = summariseMonitors(subject.run->attachments);
    const bool hasCurve = monitors.count > monitors.devices && monitors.peakUtilizationPercent > 0;
    m_monitors->setRun(hasCurve && !subject.figures ? *subject.run : Run());
    m_facts->setFacts(summary.attachments);
    m_left->setVisible(!m_left->layout()->isEmpty());
    // A few lines would leave most of a column blank, so they go above the findings.
    const bool hasTallCard = !std::ranges::all_of(
        std::initializer_list<QWidget*>{m_topCard, m_hostCard, m_stepsCard, m_monitors}, &QWidget::isHidden);
    static_cast<QBoxLayout*>(m_sides->layout())
        ->setDirection(hasTallCard ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
}

void OverviewPage::showHeadline(const SummaryAnswer& summary)
{
    m_headline->setText(summary.headline.empty() ? qt(summary.subject.run->name) : qt(summary.headline));
    m_subline->setText(qt(summary.deviceLine));
    m_caveats->setText(asParagraph(qt(summary.diagnosis->caveats)));
    m_caveats->setVisible(!summary.diagnosis->caveats.empty());
}

void OverviewPage::listKernels(const SummaryAnswer& summary)
{
    m_kernels->clear();
    if (summary.kernel) {
        for (const KernelFigures& kernel : *summary.subject.figures->kernels)
            m_kernels->addItem(qt(elided(kernel.name, 48)) + QStringLiteral(" · ") +
                               durationText(kernel.duration));
    }
    m_kernels->setVisible(m_kernels->count() > 1);
}

void OverviewPage::showChosenKernel()
{
    if (!m_content || !m_content->summary.kernel)
        return;
    const SummaryAnswer& summary = m_content->summary;
    KernelAnswer kernel = askKernel(summary.subject.figures->kernels->at(m_kernels->currentIndex()));
    m_headline->setText(qt(kernel.headline));
    m_subline->setText(qt(joined(" · ", {summary.deviceLine, kernel.launch})));
    m_kernel->setKernel(std::move(kernel), summary);
}

void OverviewPage::showDiagnosis(const ContentPtr& content)
{
    const SummaryAnswer& summary = content->summary;
    m_content = content;
    showHeadline(summary);
    showChosenKernel();
    if (summary.budget)
        m_budget->setContent(content);
    m_plan->setSummary({content, &summary});
    // Someone who has gone on to another page stays on the rank that it shows.
    if (isVisible() && summary.subject.run == focus().run())
        focus().suggestRank(summary.diagnosis->limitingRank);
    // Nothing else wants the cores now, and the next page may be the timeline.
    focus().buildLanes();
}

void OverviewPage::rebuild()
{
    const ViewPtr view = focus().view();
    const Subject subject = focus().subject();
    const FiguresPtr& figures = subject.figures;
    const auto content =
        std::make_shared<const BudgetCard::Content>(BudgetCard::Content{askSummary(subject, {})});
    chooseCards(content->summary);
    showHeadline(content->summary);
    m_content = content;
    listKernels(content->summary);
    showChosenKernel();
    if (content->summary.budget)
        m_budget->setContent(content);
    m_plan->wait();
    m_diagnosisJob.start([diagnose = focus().access().diagnose, subject, figures](Progress& progress) {
        const auto made = std::make_shared<BudgetCard::Content>();
        runSideBySideIf(
            figures && figures->budget,
            {[&] { made->summary = askSummary(subject, diagnose(*subject.run, subject.run->ranks, progress)); },
             [&] {
                 if (figures && figures->budget)
                     made->evidence = evidenceOfBudget(*figures);
             }});
        return ContentPtr(made);
    });
    if (m_right->currentWidget() == m_whatIf)
        m_whatIf->open();

    m_steps->setSpec(StepCharts::stacked(view, stacksByCause(view->steps(), view->figures.get()),
                                         [this](std::size_t step) { openStep(step); }));
    m_top->setTable({});
    m_parts->hide();
    if (!subject.has(Capability::Ops)) {
        m_job.cancel();
        return;
    }
    // All kernels of a GPU run on one unit, while on Ascend the unit tells apart rows of one name.
    m_top->setSpareColumns({figures->perStep ? "time_ns" : "",
                            figures->device->vendor == Vendor::Ascend ? "" : "unit", "bound", "peak_share",
                            "count"});
    // Collectives are mostly waiting, which the budget shows. They stay where the device ran nothing else.
    m_query.withoutCollectives =
        figures->collectiveOps.count > 0 && figures->collectiveOps.count < figures->total.count;
    m_allUnits = figures->units;
    m_job.start([subject, query = m_query](Progress&) { return askHotspots(subject, query); });
}

void OverviewPage::followRange()
{
    if (!m_hostCard->isHidden())
        m_hostCard->listCalls({});
}

void OverviewPage::showHotspots(const HotspotAnswer& answer)
{
    constexpr std::size_t shownTypes = 30;
    m_hotspots = answer.hotspots;
    const bool withoutCollectives = m_hotspots && m_query.withoutCollectives;
    const std::vector<Portion> portions = briefPortionsOf(m_hotspots ? m_hotspots->units : m_allUnits);
    m_parts->setPortions(portions);
    m_parts->setVisible(portions.size() > 1);
    m_top->setTable(
        answer.briefTable(shownTypes, {"name", "unit", "count", "time_ns", "per_step_ns",
                                       withoutCollectives ? "compute_share" : "share", "peak_share", "bound"}));
    if (!m_hotspots)
        m_topCard->setHint(tr("averages for one step"));
    else if (withoutCollectives)
        m_topCard->setHint(tr("without collectives"));
    else if (m_hotspots->rows.empty() || !m_hotspots->hasSpread)
        m_topCard->setHint({});
    else if (!focus().subject().has(Capability::ComputeOps))
        m_topCard->setHint(tr("only collectives were kept"));
    else
        m_topCard->setHint(tr("click one to see its longest call"));
}

extern const PageEntry overviewPageEntry{"overview", makePage<OverviewPage>};

} // namespace npuscope
