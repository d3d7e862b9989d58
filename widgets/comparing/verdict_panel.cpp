#include "comparing/verdict_panel.h"

#include "base/unicode.h"
#include "style/text.h"

namespace npuscope {

VerdictPanel::VerdictPanel()
{
    m_verdict->setObjectName("verdict");
    m_remarks->setAlignment(Qt::AlignTop);
    m_leads->layout()->setAlignment(Qt::AlignTop);
    setLayout(column({m_verdict, m_gone, row({{m_remarks, 11}, {m_leads, 9}}, 20)}, 2));
}

void VerdictPanel::setVerdict(const Comparison& comparison, const std::array<Message, 2>& names,
                              bool isSynthetic)
{
    m_verdict->setText(qt(verdictSentence(comparison, names[0], names[1])));
    QStringList differing;
    for (const Trait& trait : comparison.traits) {
        // The others are on their tab.
        if (trait.state() == Trait::State::Different && (trait.decisive || !comparison.didDifferentWork()))
            differing += qt(elided(windowTranslator()(changeOf(trait)), 90));
    }
    for (const Message& reason : comparison.reasons) {
        if (!differing.contains(qt(reason)))
            differing.prepend(qt(reason));
    }
    QStringList remarks{differing.empty() ? QString() : differing.join(u" · ") + u'.',
                        qt(describeWindows(comparison))};
    remarks += qt(comparison.cautions);
    if (isSynthetic)
        remarks += tr("Synthetic data.");
    m_remarks->setText(remarks.join(u' ').trimmed());
}

void VerdictPanel::setFindingChanges(const FindingChanges& changes, Verdict verdict)
{
    m_gone->setVisible(!changes.gone.empty());
    if (changes.gone.empty())
        return;
    m_gone->setText(qt(summariseFindingChanges(changes, verdict)));
    m_gone->setToolTip(
        toolTipText(tr("Findings of the base run"), qt(describeFindingChanges(changes, verdict))));
}

void VerdictPanel::setLeads(const std::vector<Lead>& leads)
{
    constexpr std::size_t mostLeads = 3;
    clearLayout(m_leads->layout());
    for (const Lead& lead : std::span(leads).first(std::min(mostLeads, leads.size())))
        m_leads->layout()->addWidget(makeElidedLink(lead.text, lead.action));
    m_leads->setVisible(!leads.empty());
}

} // namespace npuscope
