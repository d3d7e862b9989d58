#pragma once

#include "compare/comparison.h"
#include "present/comparison_text.h"
#include "style/controls.h"

namespace npuscope {

/// The verdict of a comparison, what to know before trusting it and, beside that, the ways on.
class VerdictPanel : public QWidget {
    Q_OBJECT
public:
    struct Lead {
        QString text;
        std::function<void()> action;
    };

    VerdictPanel();
    void setVerdict(const Comparison& comparison, const std::array<Message, 2>& names, bool isSynthetic);
    void setFindingChanges(const FindingChanges& changes, Verdict verdict);
    /// Only the first few leads are shown.
    void setLeads(const std::vector<Lead>& leads);

private:
    ElidedLabel* m_verdict = new ElidedLabel(19, QFont::DemiBold);
    QLabel* m_remarks = makeParagraph();
    QLabel* m_gone = makeText({}, "", QFont::Normal, 12);
    QWidget* m_leads = widgetOf(column({}, 0));
};

} // namespace npuscope
