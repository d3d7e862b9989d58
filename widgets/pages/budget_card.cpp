#include "pages/budget_card.h"

#include "base/statistics.h"
#include "pages/finding_entry.h"
#include "present/finding_text.h"
#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"
#include "tables/table_view.h"

#include <cassert>

namespace npuscope {

BudgetCard::BudgetCard(Focus& focus)
    : Card({}, nullptr, tr("adds up · click a line for its evidence")), m_focus(focus)
{
    setBody(widgetOf(column({m_failures, {m_lines, 1}, m_others}, listSpacing)));
    for (ExpandingRows* list : {m_failures, m_lines, m_others}) {
        connect(list, &ExpandingRows::heightChanged, this, &BudgetCard::fitHeight, Qt::QueuedConnection);
        connect(list, &ExpandingRows::opened, this, [this](const ExpandingRow* line) {
            for (ExpandingRows* each : {m_failures, m_lines, m_others})
                each->closeRows(line);
        });
    }

    addControl(makeExportLink(tr("Export budget…"), "budget",
                              [this] { return budgetTable(m_content->summary.budget->rows); }));
    addControl(makeExportLink(tr("Export findings…"), "findings",
                              [this] { return findingsTable(*m_content->summary.diagnosis); }));
}

void BudgetCard::fitHeight()
{
    constexpr int headerAndMargins = 54;
    constexpr int mostToInsistOn = 280;
    int wanted = headerAndMargins + m_lines->wantedHeight();
    for (const ExpandingRows* list : {m_failures, m_others})
        wanted += list->isHidden() ? 0 : list->height() + listSpacing;
    setMinimumHeight(std::min(wanted, mostToInsistOn));
    setMaximumHeight(wanted);
}

void BudgetCard::setContent(const std::shared_ptr<const Content>& content)
{
    assert(content->summary.budget);
    const std::vector<BudgetRow>& rows = content->summary.budget->rows;
    setTitle(qt(content->summary.budget->title));
    m_content = content;
    for (ExpandingRows* list : {m_failures, m_lines, m_others})
        list->clear();

    ExpandingRow* first = addLines();
    for (const Finding* finding : findingsOutside(rows, *content->summary.diagnosis)) {
        ExpandingRow* added = addFinding(*finding);
        if (finding->id == "runtime-error")
            first = added;
    }
    addNotes(content->summary);
    if (first)
        first->setChecked(true);
}

ExpandingRow* BudgetCard::addLines()
{
    const std::vector<BudgetRow>& rows = m_content->summary.budget->rows;
    const Nanos whole = rows.back().from + rows.back().time;
    ExpandingRow* first = nullptr;
    for (const BudgetRow& line : rows) {
        ExpandingRow* added = m_lines->add(
            {qt(line.title), theme().of(line.colour), std::pair(shareOf(line.from, whole), line.share),
             durationText(line.time), qt(formatShare(line.share, 0)),
             qt(remarkOn(line, &m_content->evidence[line.line])), line.findings.empty()},
            [this, line] { return makeDetails(line); });
        if (!first && !line.findings.empty())
            first = added;
    }
    return first;
}

ExpandingRow* BudgetCard::addFinding(const Finding& finding)
{
    const bool isFailure = finding.id == "runtime-error" || finding.id == "below-target";
    return (isFailure ? m_failures : m_others)
        ->add({.title = qt(finding.title),
               .colour = isFailure ? theme().worse : FindingEntry::colourOf(finding.severity),
               .value = finding.cost ? qt(describeCost(finding)) : QString()},
              [this, &finding] {
                  return new FindingEntry(m_focus, finding, *m_content->summary.diagnosis,
                                          FindingEntry::Title::Elsewhere);
              });
}

void BudgetCard::addNotes(const SummaryAnswer& summary)
{
    const Diagnosis& diagnosis = *summary.diagnosis;
    // What changes the reading of the budget comes first, since the first shows while the row is closed.
    const QStringList notes = qt(diagnosis.caveats) + qt(diagnosis.explanations) + qt(summary.notes);
    const QString unchecked = FindingEntry::listNotChecked(diagnosis.notChecked);
    if (notes.empty() && unchecked.isEmpty())
        return;
    m_others->add(
        {.title = tr("About this capture"),
         .colour = theme().idle,
         .remark = notes.empty() ? tr("Not checked: %1").arg(diagnosis.notChecked.size()) : notes.join(u' '),
         .isRemarkQuiet = diagnosis.caveats.empty()},
        [notes, unchecked, count = diagnosis.notChecked.size()] {
            QBoxLayout* lines = column({}, 3);
            for (const QString& note : notes)
                lines->addWidget(makeText(note));
            if (count > 0) {
                lines->addWidget(makeText(tr("Not checked: %1").arg(count), "", QFont::DemiBold));
                lines->addWidget(makeText(unchecked, "muted"));
            }
            return widgetOf(lines);
        });
}

QWidget* BudgetCard::makeDetails(const BudgetRow& line)
{
    QBoxLayout* parts = column({}, 8);
    for (const Finding* finding : line.findings)
        parts->addWidget(
            new FindingEntry(m_focus, *finding, *m_content->summary.diagnosis, FindingEntry::Title::Shown));
    // A finding that covers the whole line has said what it holds.
    if (std::ranges::none_of(line.findings, [&](const Finding* finding) { return finding->cost == line.time; }))
        parts->addLayout(column({makeText(qt(explainLine(line.line, m_content->evidence[line.line])), "muted"),
                                 makeEvidenceLinks(line)},
                                3));
    return widgetOf(parts);
}

QLayout* BudgetCard::makeEvidenceLinks(const BudgetRow& line)
{
    const LineEvidence& evidence = m_content->evidence[line.line];
    QBoxLayout* links = row({}, 12);
    if (evidence.longestGap) {
        links->addWidget(
            makeLink(tr("Show in timeline"), [this, gap = *evidence.longestGap] { m_focus.showRange(gap); }));
        links->addWidget(
            makeLink(tr("Show host calls"), [this] { m_focus.showOperators(OperatorsTopic::IdleTime); }));
    }
    if (!evidence.ops.empty()) {
        const std::shared_ptr<const std::vector<Row>> ops(m_content, &evidence.ops);
        links->addWidget(makeLink(tr("Show in timeline"), [this, ops] { m_focus.showOps(*ops); }));
        links->addWidget(makeLink(tr("Show ops"), [this, ops, title = windowTranslator()(line.title)] {
            m_focus.setOpFilter({title, ops});
            m_focus.showOperators(OperatorsTopic::Ops);
        }));
    }
    if (line.line == BudgetLine::AtPeak || line.line == BudgetLine::BelowPeak)
        links->addWidget(
            makeLink(tr("Show roofline"), [this] { m_focus.showOperators(OperatorsTopic::Roofline); }));
    links->addStretch();
    return links;
}

} // namespace npuscope
