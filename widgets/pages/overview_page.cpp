#include "attached/monitor_card.h"
#include "charts/chart.h"
#include "charts/parts_bar.h"
#include "charts/step_charts.h"
#include "charts/time_charts.h"
#include "findings/diagnose.h"
#include "pages/budget_card.h"
#include "pages/findings_card.h"
#include "pages/page.h"
#include "present/efficiency_text.h"
#include "present/op_tables.h"
#include "present/overview_tiles.h"
#include "present/wording.h"
#include "questions/hotspot_questions.h"
#include "questions/summary_question.h"
#include "state/focus.h"
#include "style/text.h"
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

/// The first screen: how long a step takes and where that time goes.
class OverviewPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::OverviewPage)

public:
    explicit OverviewPage(Focus& focus);

protected:
    void rebuild() override;

private:
    /// A budget is shown at once, and again with its findings when they come.
    void showFindings(const std::shared_ptr<const BudgetCard::Content>& content);
    /// Without a profile, it shows only the cards that logs and monitors can fill.
    void chooseCards(const SummaryAnswer& summary);
    void showHotspots(const HotspotAnswer& answer);

    QLabel* m_headline = makeText({}, "", QFont::DemiBold, 20);
    QLabel* m_subline = new ElidedLabel(12, QFont::Normal, "muted");
    BudgetCard* m_budget = new BudgetCard(focus());
    TileRow* m_tiles = new TileRow;
    PartsBar* m_parts = new PartsBar(tr("Time by unit"), 10);
    TableView* m_top = new TableView(tr("Top op types"));
    QLabel* m_notes = makeParagraph();
    Chart* m_steps = new Chart(tr("Step time"));
    Chart* m_utilization = new Chart(tr("Utilization"));

    Card* m_topCard = new Card(tr("Top op types"), widgetOf(column({m_parts, {m_top, 1}}, 2)));
    Card* m_notesCard = new Card(tr("About this capture"), m_notes);
    Card* m_stepsCard = new Card(tr("Step time"), m_steps, tr("click a step to open it"));
    Card* m_utilizationCard = new Card(tr("Compute utilization"), m_utilization, tr("drag to zoom"));
    MonitorCard* m_monitors = new MonitorCard(MonitorCard::Reading::Utilization);
    FindingsCard* m_findings = new FindingsCard(focus());
    ViewJob<std::shared_ptr<const BudgetCard::Content>> m_diagnosisJob;
    /// The hotspots are null while the table of op types is empty or lists averages.
    std::shared_ptr<const Hotspots> m_hotspots;
    ViewJob<HotspotAnswer> m_job{focus(), [this](const HotspotAnswer& answer) { showHotspots(answer); }};
};

OverviewPage::OverviewPage(Focus& focus)
    : Page(focus), m_diagnosisJob(focus, [this](const std::shared_ptr<const BudgetCard::Content>& content) {
          showFindings(content);
      })
{
    m_top->setRowsAreLinks();

    m_findings->setMinimumHeight(200);
    QWidget* charts =
        widgetOf(row({{m_topCard, 9}, {m_stepsCard, 6}, {m_utilizationCard, 6}, {m_monitors, 6}}, 12));
    for (QWidget* card : std::initializer_list<QWidget*>{m_topCard, m_stepsCard, m_utilizationCard, m_monitors})
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    charts->setMinimumHeight(210);
    setContent(column({column({m_headline, m_subline}, 2),
                       m_tiles,
                       {m_budget, 12},
                       {m_findings, 6},
                       m_notesCard,
                       {charts, 5}},
                      10));
    connect(m_top, &TableView::rowActivated, this, [this](std::size_t line) {
        if (const auto hotspots = m_hotspots)
            this->focus().showEvent(EventRef::op(hotspots->rows[line].longest), hotspots->rows[line].ops);
    });
}

void OverviewPage::showFindings(const std::shared_ptr<const BudgetCard::Content>& content)
{
    if (!m_budget->isHidden()) {
        m_budget->setContent(content);
        return;
    }
    m_findings->setDiagnosis(*content->summary.diagnosis);
    m_findings->setVisible(!m_findings->isHidden() || m_topCard->isHidden());
}

void OverviewPage::chooseCards(const SummaryAnswer& summary)
{
    const Run& run = *focus().run();
    const bool profiled = !run.ranks.empty() || run.attachments.empty();
    const bool hasSteps = !focus().view()->steps().empty();
    const bool hasBudget = summary.budget.has_value();
    for (QWidget* part : std::initializer_list<QWidget*>{m_headline, m_subline, m_budget})
        part->setVisible(hasBudget);
    m_notes->setText(hasBudget ? QString() : qt(summary.notes).join(u'\n'));
    m_notesCard->setVisible(!m_notes->text().isEmpty());
    m_tiles->setVisible(!hasBudget && (profiled || hasSteps));
    for (const std::size_t tile : {1, 2, 3})
        (*m_tiles)[tile].setVisible(profiled);
    m_topCard->setVisible(profiled);
    m_stepsCard->setVisible(profiled || hasSteps);
    m_stepsCard->setHint(profiled ? tr("click a step to open it") : QString());
    m_utilizationCard->setVisible(profiled);
    m_monitors->setRun(profiled ? Run() : run);
    m_stepsCard->parentWidget()->setVisible(profiled || hasSteps || !m_monitors->isHidden());
}

void OverviewPage::rebuild()
{
    const ViewPtr view = focus().view();
    const FiguresPtr& figures = view->figures;
    const bool timed = figures && figures->typicalParts;
    const Subject subject{focus().run(), view->capture, figures};
    const SummaryAnswer summary = askSummary(subject, {});
    for (std::size_t index = 0; const TileText& tile : summary.tiles)
        (*m_tiles)[index++].set(qt(tile.title), qt(tile.value), qt(tile.remark), tile.warns);
    chooseCards(summary);
    if (summary.budget) {
        m_headline->setText(qt(summary.budget->headline));
        m_subline->setText(qt(summary.deviceLine));
        showFindings(std::make_shared<BudgetCard::Content>(BudgetCard::Content{summary}));
    }
    if (figures)
        m_parts->setPortions(briefPortionsOf(figures->units));

    m_stepsCard->setMessage(view->steps().empty() ? tr("No steps were recorded") : QString(), stepAdvice());
    m_steps->setSpec(StepCharts::stacked(view, stacksByCause(view->steps(), figures.get()),
                                         [this](std::size_t step) { openStep(step); }));

    const Lack noTimeline = lackOf(focus().subject(), Capability::Timeline).value_or(Lack());
    m_utilizationCard->setMessage(qt(noTimeline.what), qt(noTimeline.remedy));
    if (timed) {
        m_utilization->setSpec(TimeCharts::utilization(view, std::nullopt, *figures->peaks,
                                                       [this](TimeRange range) { focus().showRange(range); }));
        m_utilizationCard->setHint(figures->peaks->all.size() > 1
                                       ? tr("▾ %1 peaks").arg(countText(std::ssize(figures->peaks->all)))
                                       : tr("drag to zoom"));
    }

    m_findings->setDiagnosis({});
    m_diagnosisJob.start([diagnose = focus().access().diagnose, subject, figures](Progress& progress) {
        return std::make_shared<const BudgetCard::Content>(BudgetCard::Content{
            askSummary(subject, diagnose(*subject.run, progress)),
            figures && figures->budget ? evidenceOfBudget(*figures) : PerBudgetLine<LineEvidence>()});
    });

    m_top->setTable({});
    m_top->setSpareColumns({figures && figures->perStep ? "time_ns" : "", "count",
                            figures && figures->collectiveOps.count > 0 ? "compute_share" : "", "bound",
                            "peak_share", "unit"});
    m_job.start([asked = focus().subject()](Progress&) { return askHotspots(asked, {}); });
}

void OverviewPage::showHotspots(const HotspotAnswer& answer)
{
    constexpr std::size_t shownTypes = 30;
    m_hotspots = answer.hotspots;
    m_top->setTable(answer.briefTable(
        shownTypes, {"name", "unit", "count", "time_ns", "per_step_ns", "share", "peak_share", "bound"}));
    Lack noOps;
    if (answer.table.rows.empty())
        noOps = lackOf(focus().subject(), Capability::Ops).value_or(Lack());
    m_topCard->setMessage(qt(noOps.what), qt(noOps.remedy));
    if (!m_hotspots)
        m_topCard->setHint(tr("averages for one step"));
    else if (m_hotspots->rows.empty() || !m_hotspots->hasSpread)
        m_topCard->setHint({});
    else if (!focus().subject().has(Capability::ComputeOps))
        m_topCard->setHint(tr("only collectives were kept"));
    else
        m_topCard->setHint(tr("click one to see its longest call"));
}

extern const PageEntry overviewPageEntry{"overview", makePage<OverviewPage>};

} // namespace npuscope
