#pragma once

#include "findings/finding.h"
#include "pages/budget_card.h"
#include "pages/page.h"
#include "questions/hotspot_questions.h"
#include "questions/summary_question.h"
#include "state/focus.h"

namespace npuscope {

class Chart;
class FindingsCard;
class MonitorCard;
class PartsBar;
class TableView;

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

    QLabel* m_headline;
    QLabel* m_subline;
    BudgetCard* m_budget;
    TileRow* m_tiles;
    PartsBar* m_parts;
    TableView* m_top;
    QLabel* m_notes;
    Chart* m_steps;
    Chart* m_utilization;

    Card* m_topCard;
    Card* m_notesCard;
    Card* m_stepsCard;
    Card* m_utilizationCard;
    MonitorCard* m_monitors;
    FindingsCard* m_findings;
    ViewJob<std::shared_ptr<const BudgetCard::Content>> m_diagnosisJob;
    /// Null while the table of op types is empty or lists averages.
    std::shared_ptr<const Hotspots> m_hotspots;
    ViewJob<HotspotAnswer> m_job{focus(), [this](const HotspotAnswer& answer) { showHotspots(answer); }};
};

} // namespace npuscope
