#pragma once

#include "findings/finding.h"
#include "state/focus.h"
#include "style/controls.h"

namespace npuscope {

/// Lists the findings of a run with no budget, each with a way to its evidence.
class FindingsCard : public Card {
    Q_OBJECT

public:
    explicit FindingsCard(Focus& focus);

    /// The card hides while there is nothing to say.
    void setDiagnosis(const Diagnosis& diagnosis);

private:
    void addNotChecked(QBoxLayout& entries, const std::vector<NotChecked>& rules);

    Focus& m_focus;
    CardScroller* m_list = new CardScroller(tr("Findings"));
    Table m_table;
};

} // namespace npuscope
