#include "pages/findings_card.h"

#include "attached/log_messages.h"
#include "findings/diagnose.h"
#include "style/text.h"

namespace npuscope {

FindingsCard::FindingsCard(Focus& focus, Sheet* sheet)
    : Card(tr("Findings"), sheet, tr("costliest first; costs overlap")), m_focus(focus), m_sheet(sheet)
{
}

void FindingsCard::setDiagnosis(const Diagnosis& diagnosis)
{
    const auto addAll = [this](const QString& label, const std::vector<std::string>& lines) {
        for (const std::string& line : lines)
            m_sheet->addFact(&line == &lines.front() ? label : QString(), qt(line));
    };
    m_sheet->begin();
    for (const Finding& finding : diagnosis.findings) {
        m_sheet->addHeading(qt(finding.title));
        if (finding.cost)
            m_sheet->addFact(tr("Costs up to"), qt(describeCost(finding)));
        addAll(tr("Evidence"), finding.evidence);
        addAll(tr("Try"), finding.advice);
        if (!finding.ops.empty() || finding.range)
            m_sheet->addLink({}, tr("Show in timeline"), [this, finding] { lead(finding); });
        else if (finding.line || finding.topic != Topic::None)
            m_sheet->addLink({}, tr("Show"), [this, line = finding.line, topic = finding.topic] {
                constexpr std::array pages{PageId::Steps, PageId::Steps, PageId::Utilization, PageId::Memory,
                                           PageId::Ranks};
                emit m_focus.pageRequested(pages.at(static_cast<std::size_t>(topic)));
                if (auto* messages = window()->findChild<LogMessages*>(); messages && line)
                    messages->showLine(*line);
            });
    }
    if (diagnosis.findings.empty() && !diagnosis.notChecked.empty())
        m_sheet->addLine(qt(word("finding.none")));
    if (!diagnosis.explanations.empty())
        m_sheet->addHeading(tr("Good to know"));
    for (const std::string& explanation : diagnosis.explanations)
        m_sheet->addLine(qt(explanation));
    m_sheet->end();
    setVisible(!diagnosis.findings.empty() || !diagnosis.explanations.empty());
}

void FindingsCard::lead(const Finding& finding)
{
    // Another device rebuilds the sheet, which owns `finding`.
    const std::vector<Row> rows = finding.ops;
    const std::optional<TimeRange> range = finding.range;
    if (finding.device != m_focus.viewIndex())
        m_focus.setRun(m_focus.run(), finding.device);
    if (range) {
        m_focus.showRange(*range);
        return;
    }
    const OpTable& ops = m_focus.view()->ops();
    m_focus.showEvent(EventRef::op(std::ranges::max(rows, {}, [&](Row row) { return ops.duration[row]; })),
                      rows);
}

} // namespace npuscope
