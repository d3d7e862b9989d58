#pragma once

#include "attached/monitor_card.h"
#include "charts/chart.h"
#include "charts/parts_bar.h"
#include "findings/finding.h"
#include "pages/budget_card.h"
#include "pages/findings_card.h"
#include "pages/page.h"
#include "questions/hotspot_questions.h"
#include "questions/summary_question.h"
#include "state/focus.h"
#include "tables/table_view.h"

namespace npuscope {

/// The first screen: how long a step takes and where that time goes.
class OverviewPage : public Page {
    Q_OBJECT

public:
    explicit OverviewPage(Focus& focus);

protected:
    void rebuild() override;

private:
    /// For a device with a budget, which is then shown at once and gets its findings when they come.
    void showFindings(const std::shared_ptr<const BudgetCard::Content>& content);
    /// Without a profile, only the cards that logs and monitors can fill.
    void chooseCards(const SummaryAnswer& summary);
    void showHotspots(const HotspotAnswer& answer);

    QLabel* m_headline = makeLabel({}, 20, QFont::DemiBold);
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
    /// Null while the table of op types is empty or lists averages.
    std::shared_ptr<const Hotspots> m_hotspots;
    ViewJob<HotspotAnswer> m_job{focus(), [this](const HotspotAnswer& answer) { showHotspots(answer); }};
};

} // namespace npuscope
