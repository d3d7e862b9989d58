#include "pages/findings_card.h"

#include "pages/finding_entry.h"
#include "present/budget_text.h"
#include "present/finding_text.h"
#include "style/text.h"
#include "style/theme.h"
#include "tables/table_view.h"

namespace npuscope {

FindingsCard::FindingsCard(Focus& focus)
    : Card(tr("Findings"), nullptr, tr("failures first, then by cost; costs overlap")), m_focus(focus)
{
    setBody(m_list);
    addControl(makeExportLink(tr("Export findings…"), "findings", [this] { return m_table; }));
}

void FindingsCard::addNotChecked(QBoxLayout& entries, const std::vector<NotChecked>& rules)
{
    QLabel* list = makeText(FindingEntry::listNotChecked(rules), "muted");
    list->hide();
    entries.addLayout(
        row({makeLink(tr("Not checked: %1").arg(rules.size()), [list] { list->setVisible(list->isHidden()); }),
             nullptr}));
    entries.addWidget(list);
}

void FindingsCard::setDiagnosis(const Diagnosis& diagnosis)
{
    m_table = findingsTable(diagnosis);
    QBoxLayout* entries = column({}, 14);
    entries->setContentsMargins(0, 2, 8, 0);
    for (const Finding* finding : findingsOutside({}, diagnosis))
        entries->addWidget(new FindingEntry(m_focus, *finding, diagnosis, FindingEntry::Title::Shown));
    for (const Message& caveat : diagnosis.caveats)
        entries->addWidget(makeText(qt(caveat), "warm"));
    if (diagnosis.findings.empty() && !diagnosis.notChecked.empty())
        entries->addWidget(makeText(qt(Message("finding.none"))));
    if (!diagnosis.explanations.empty())
        entries->addWidget(makeText(tr("Good to know"), "", QFont::DemiBold));
    for (const Message& explanation : diagnosis.explanations)
        entries->addWidget(makeText(qt(explanation), "muted"));
    if (!diagnosis.notChecked.empty())
        addNotChecked(*entries, diagnosis.notChecked);
    entries->addStretch();
    m_list->setContent(widgetOf(entries));
    setVisible(!diagnosis.findings.empty() || !diagnosis.explanations.empty());
}

} // namespace npuscope
