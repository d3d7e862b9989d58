#pragma once

#include "findings/finding.h"
#include "state/focus.h"
#include "style/controls.h"

#include <QScrollArea>

namespace npuscope {

/// What is wrong with the run in focus, each with a way to its evidence.
class FindingsCard : public Card {
    Q_OBJECT

public:
    explicit FindingsCard(Focus& focus, QScrollArea* list = new QScrollArea);

    /// The card hides while there is nothing to say.
    void setDiagnosis(const Diagnosis& diagnosis);

private:
    QWidget* makeEntry(const Finding& finding, std::span<const Finding* const> symptoms);
    QLayout* makeLinks(const Finding& finding);
    void addNotChecked(QBoxLayout& entries, const std::vector<NotChecked>& rules);
    void showInTimeline(const Finding& finding);
    void showOps(const Finding& finding);
    void showTopic(const Finding& finding);

    Focus& m_focus;
    QScrollArea* m_list;
    Table m_table;
};

} // namespace npuscope
