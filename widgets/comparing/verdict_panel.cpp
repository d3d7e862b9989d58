#include "comparing/verdict_panel.h"

#include "style/text.h"

namespace npuscope {

VerdictPanel::VerdictPanel()
{
    m_verdict->setObjectName("verdict");
    m_notes->setAlignment(Qt::AlignTop);
    m_moreLeads->layout()->setAlignment(Qt::AlignTop);
    m_firstLead->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setLayout(column({m_verdict, row({m_line, m_more, {m_firstLead, 1}}, 8), m_folded}, 1));
}

void VerdictPanel::setVerdict(const QString& verdict, QStringList notes, bool isSynthetic)
{
    m_verdict->setText(verdict);
    constexpr int widestLine = 640;
    const auto fits = [this](const QString& text) {
        return m_line->fontMetrics().horizontalAdvance(text) < widestLine;
    };
    QString line = asParagraph({isSynthetic ? tr("Synthetic data.") : QString(), notes.front()});
    // The fold has the whole of a first note that the line cuts short.
    if (fits(line))
        notes.removeFirst();
    while (!notes.empty() && fits(asParagraph({line, notes.front()})))
        line = asParagraph({line, notes.takeFirst()});
    m_line->setText(line);
    m_line->setMaximumWidth(widestLine);
    m_foldedNotes = static_cast<int>(notes.size());
    m_notes->setText(notes.join(u'\n'));
    updateFold();
}

void VerdictPanel::setLeads(const std::vector<Lead>& leads)
{
    constexpr std::size_t mostLeads = 4;
    clearLayout(m_firstLead->layout());
    clearLayout(m_moreLeads->layout());
    for (std::size_t index = 0; index < std::min(mostLeads, leads.size()); ++index)
        (index == 0 ? m_firstLead : m_moreLeads)
            ->layout()
            ->addWidget(makeElidedLink(leads[index].text, leads[index].action));
    updateFold();
}

void VerdictPanel::updateFold()
{
    const int count = m_foldedNotes + m_moreLeads->layout()->count();
    m_more->setText(m_isOpen ? tr("Fewer notes") : tr("› %1 more").arg(count));
    m_more->setVisible(count > 0);
    m_folded->setVisible(m_isOpen && count > 0);
}

} // namespace npuscope
