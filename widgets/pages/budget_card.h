#pragma once

#include "pages/expanding_rows.h"
#include "present/budget_text.h"
#include "questions/summary_question.h"
#include "state/focus.h"
#include "style/controls.h"

namespace npuscope {

/// The budget of the device in focus, each line with its findings and a way to its evidence. Failures stand
/// above it, and the other findings that have no line below.
class BudgetCard : public Card {
    Q_OBJECT
public:
    struct Content {
        SummaryAnswer summary;
        PerBudgetLine<LineEvidence> evidence;
    };

    explicit BudgetCard(Focus& focus);

    /// The summary has a budget.
    void setContent(const std::shared_ptr<const Content>& content);

private:
    /// It takes no more room than its rows need.
    void fitHeight();
    /// Gives the row that is to open first, if any is.
    ExpandingRow* addLines();
    ExpandingRow* addFinding(const Finding& finding);
    void addNotes(const SummaryAnswer& summary);
    QWidget* makeDetails(const BudgetRow& line);
    QLayout* makeEvidenceLinks(const BudgetRow& line);

    static constexpr int listSpacing = 6;

    Focus& m_focus;
    ExpandingRows* m_failures = new ExpandingRows(tr("Failures"), 150);
    ExpandingRows* m_lines = new ExpandingRows(tr("Budget"));
    ExpandingRows* m_others = new ExpandingRows(tr("Other findings"), 170);
    std::shared_ptr<const Content> m_content;
};

} // namespace npuscope
