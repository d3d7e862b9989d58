#include "pages/overview_page.h"

#include "attached/monitor_card.h"
#include "charts/chart.h"
#include "charts/parts_bar.h"
#include "charts/step_charts.h"
#include "charts/time_charts.h"
#include "findings/diagnose.h"
#include "pages/findings_card.h"
#include "pages/page_table.h"
#include "present/catalogue.h"
#include "present/op_tables.h"
#include "present/overview_tiles.h"
#include "style/text.h"
#include "tables/table_view.h"

namespace npuscope {

OverviewPage::OverviewPage(Focus& focus)
    : Page(focus), m_tiles(new TileRow), m_parts(new PartsBar(tr("Where the time goes"), 28)),
      m_top(new TableView(tr("Top op types"))), m_notes(makeParagraph()), m_steps(new Chart(tr("Step time"))),
      m_utilization(new Chart(tr("Utilization"))), m_partsCard(new Card({}, m_parts)),
      m_topCard(new Card(tr("Top op types"), m_top, tr("click one to see its longest call"))),
      m_notesCard(new Card(tr("About this capture"), m_notes)),
      m_stepsCard(new Card(tr("Step time"), m_steps, tr("click a step to open it"))),
      m_utilizationCard(new Card(tr("Compute utilization"), m_utilization, tr("drag to zoom"))),
      m_monitors(new MonitorCard(MonitorCard::Reading::Utilization)), m_findings(new FindingsCard(focus)),
      m_diagnosisJob(focus, [this](const Diagnosis& diagnosis) {
          m_findings->setDiagnosis(diagnosis);
          m_findings->setVisible(!m_findings->isHidden() || m_topCard->isHidden());
      })
{
    m_top->setRowsAreLinks();
    m_findings->setMinimumHeight(200);
    m_topCard->setMinimumHeight(160);
    m_partsCard->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    setContent(
        column({m_tiles,
                m_partsCard,
                {row({{column({{m_findings, 5}, {m_topCard, 2}, m_notesCard}, 12), 13},
                      {widgetOf(column({{m_stepsCard, 1}, {m_utilizationCard, 1}, {m_monitors, 1}}, 12)), 10}},
                     12),
                 1}},
               12));
    connect(m_top, &TableView::rowActivated, this, [this](std::size_t line) {
        this->focus().showEvent(EventRef::op(m_hotspots.rows[line].longest), m_hotspots.rows[line].ops);
    });
}

void OverviewPage::fillTiles(const DeviceView& view)
{
    std::size_t index = 0;
    for (const TileText& tile : overviewTiles(*view.capture, view.figures.get()))
        (*m_tiles)[index++].set(qt(tile.title), qt(tile.value), qt(tile.remark), tile.warns);
}

void OverviewPage::fillNotes()
{
    const Run& run = *focus().run();
    QStringList notes;
    if (run.synthetic())
        notes += qt(translate("demo.label"));
    if (!run.complete())
        notes += tr("Part of the recording is missing; the status line lists what.");
    if (!run.unreadRanks.empty())
        notes += tr("Ranks not read yet: %1. The findings leave them out.").arg(run.unreadRanks.size());
    if (const FiguresPtr& figures = focus().view()->figures;
        figures && figures->perStep && figures->steps.coveredCount < figures->steps.count)
        notes += tr("Ops were recorded in %1 of the %2 steps. The figures come from those.")
                     .arg(figures->steps.coveredCount)
                     .arg(figures->steps.count);
    for (const Message& note : run.ranks.empty() ? run.notes() : focus().view()->capture->notes)
        notes += qt(note);
    for (const Message& note : run.ranks.empty() ? std::vector<Message>() : run.attachments.notes)
        notes += qt(note);
    if (const auto log = run.log) {
        notes += tr("Log: %1").arg(qt(log->path));
        for (const Message& assumption : run.logFigures->assumptions)
            notes += qt(assumption);
    }
    m_notes->setText(notes.join(u'\n'));
    m_notesCard->setVisible(!notes.empty());
}

void OverviewPage::chooseCards()
{
    const Run& run = *focus().run();
    const bool profiled = !run.ranks.empty() || run.attachments.empty();
    const bool hasSteps = !focus().view()->steps().empty();
    m_tiles->setVisible(profiled || hasSteps);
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
    fillTiles(*view);
    fillNotes();
    chooseCards();

    m_partsCard->setVisible(figures && figures->total.count > 0);
    m_partsCard->setTitle(!timed             ? tr("Summed op time by unit")
                          : figures->perStep ? tr("Where a step goes")
                                             : tr("Where the time goes"));
    if (figures)
        m_parts->setPortions(timed ? portionsOf(*figures->typicalParts, figures->device->vendor)
                                   : portionsOf(figures->units));

    m_stepsCard->setMessage(view->steps().empty() ? tr("No steps were recorded") : QString(), stepAdvice());
    m_steps->setSpec(StepCharts::byCause(view, [this](std::size_t step) { openStep(step); }));

    m_utilizationCard->setMessage(timed ? QString() : tr("Not recorded"),
                                  tr("Utilization is computed from ops with start times."));
    if (timed) {
        m_utilization->setSpec(TimeCharts::utilization(view, std::nullopt, *figures->peaks,
                                                       [this](TimeRange range) { focus().showRange(range); }));
        m_utilizationCard->setHint(
            figures->peaks->all.size() > 1
                ? tr("▾ %1 peaks · drag to zoom").arg(countText(std::ssize(figures->peaks->all)))
                : tr("drag to zoom"));
    }

    m_findings->setDiagnosis({});
    m_diagnosisJob.start([diagnose = focus().access().diagnose, run = focus().run()](Progress& progress) {
        return diagnose(*run, progress);
    });

    m_top->setTable({});
    m_top->setSpareColumns({figures && figures->perStep ? "time_ns" : "", "count"});
    m_topCard->setMessage(
        figures && figures->total.count > 0 ? QString() : tr("No op was recorded"),
        tr("Nothing ran on a device, or only the host was profiled. The Timeline shows what there is."));
    m_job.start([figures](Progress&) { return figures ? findHotspots(*figures, {}) : Hotspots(); });
}

void OverviewPage::showHotspots(Hotspots hotspots)
{
    constexpr std::size_t shownTypes = 30;
    m_hotspots = std::move(hotspots);
    m_hotspots.rows.resize(std::min(shownTypes, m_hotspots.rows.size()));
    m_top->setTable(hotspotTable(m_hotspots, {"name", "unit", "count", "time_ns", "per_step_ns", "share"}));
}

void OverviewPage::followRange()
{
    m_steps->setMarkedSpan(StepCharts::spanOf(*focus().view(), focus().range()));
    m_utilization->setMarkedSpan(TimeCharts::spanOf(*focus().view(), focus().range()));
}

extern const PageEntry overviewPageEntry{"overview", makePage<OverviewPage>};

} // namespace npuscope
