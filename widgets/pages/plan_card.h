#pragma once

#include "present/plan_text.h"
#include "questions/summary_question.h"
#include "state/focus.h"
#include "style/controls.h"

namespace npuscope {

/// What to change: a failure or a missed target, the plan, the other findings, and what to record next.
class PlanCard : public Card {
    Q_OBJECT
public:
    explicit PlanCard(Focus& focus);

    /// Says that the diagnosis is still to come.
    void wait();
    void setSummary(const std::shared_ptr<const SummaryAnswer>& summary);

    /// A bar for the step now, then one for each estimate of it.
    static QWidget* makeStepBars(Nanos now, const std::vector<std::pair<QString, Nanos>>& estimates);

signals:
    void whatIfRequested();

private:
    void addPlan(QBoxLayout& parts);
    QWidget* makeEntry(const PlanRow& entry);
    void addFindings(QBoxLayout& parts, const std::vector<const Finding*>& findings);
    void addFoldedFindings(QBoxLayout& parts, const QString& title,
                           const std::vector<const Finding*>& findings);
    void addRemarks(QBoxLayout& parts);

    Focus& m_focus;
    CardScroller* m_scroller = new CardScroller(tr("What to change"));
    QPushButton* m_try = makeButton(tr("Try a change…"), [this] { emit whatIfRequested(); });
    QAction* m_exportPlan;
    QAction* m_exportFindings;
    std::shared_ptr<const SummaryAnswer> m_summary;
};

} // namespace npuscope
