#pragma once

#include "pages/expanding_rows.h"
#include "present/budget_text.h"
#include "questions/summary_question.h"
#include "state/focus.h"
#include "style/controls.h"

namespace npuscope {

/// The whole budget of the device in focus. A line has the numbers of the plan's entries that are about it, and
/// opens to its findings and its evidence.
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

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// It has room for all lines, and takes no more than they and their details need.
    void fitHeight();
    QWidget* makeDetails(const BudgetRow& line);
    QLayout* makeEvidenceLinks(const BudgetRow& line);

    Focus& m_focus;
    CardScroller* m_scroller = new CardScroller(tr("Budget"));
    std::shared_ptr<const Content> m_content;
};

} // namespace npuscope
