#include "pages/budget_card.h"

#include "base/statistics.h"
#include "pages/finding_entry.h"
#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"
#include "tables/table_view.h"

#include <QResizeEvent>
#include <cassert>

namespace npuscope {

BudgetCard::BudgetCard(Focus& focus) : m_focus(focus)
{
    setBody(m_scroller);
    offerExport(*this, tr("Budget…"), "budget",
                [this] { return budgetTable(m_content->summary.budget->rows); });
}

void BudgetCard::fitHeight()
{
    constexpr int headerAndMargins = 54;
    if (!m_content)
        return;
    QLayout* lines = m_scroller->widget()->layout();
    lines->invalidate();
    const int closed = static_cast<int>(m_content->summary.budget->rows.size()) * ExpandingRow::lineHeight;
    setMinimumHeight(headerAndMargins + closed);
    setMaximumHeight(headerAndMargins +
                     std::max(closed, lines->totalHeightForWidth(m_scroller->viewport()->width())));
}

void BudgetCard::resizeEvent(QResizeEvent* event)
{
    Card::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fitHeight();
}

void BudgetCard::setContent(const std::shared_ptr<const Content>& content)
{
    const SummaryAnswer& summary = content->summary;
    assert(summary.budget);
    m_content = content;
    setTitle(qt(summary.budget->title));
    setHint(summary.subject.run->ranks.size() > 1 ? qt(placeOf(*summary.subject.figures->device.device))
                                                  : tr("click a line for its evidence"));
    auto* lines = new ExpandingRows;
    const std::vector<BudgetRow>& rows = summary.budget->rows;
    for (const BudgetRow& line : rows) {
        lines->add({qt(line.title), theme().of(line.colour), shareOf(line.time, rows.front().time),
                    durationText(line.time), qt(formatShare(line.share, 0)),
                    qt(remarkOn(line, &content->evidence[line.line])), line.planEntries},
                   [this, line] { return makeDetails(line); });
    }
    connect(lines, &ExpandingRows::heightChanged, this, &BudgetCard::fitHeight, Qt::QueuedConnection);
    m_scroller->setContent(widgetOf(column({lines, nullptr}, 0)));
    fitHeight();
}

QWidget* BudgetCard::makeDetails(const BudgetRow& line)
{
    QBoxLayout* parts = column({}, 8);
    for (const Finding* finding : line.findings)
        parts->addWidget(new FindingEntry(m_focus, *finding, m_content->summary, FindingEntry::Place::Alone));
    // A finding that covers the whole line has said what it holds.
    if (std::ranges::none_of(line.findings, [&](const Finding* finding) { return finding->cost == line.time; }))
        parts->addLayout(column(
            {makeText(qt(explainLine(line, m_content->evidence[line.line])), "muted"), makeEvidenceLinks(line)},
            3));
    return widgetOf(parts);
}

QLayout* BudgetCard::makeEvidenceLinks(const BudgetRow& line)
{
    const LineEvidence& evidence = m_content->evidence[line.line];
    QBoxLayout* links = row({}, 12);
    if (evidence.longestGap) {
        links->addWidget(makeSmallButton(tr("Show in timeline"),
                                         [this, gap = *evidence.longestGap] { m_focus.showGap(gap); }));
        links->addWidget(makeSmallButton(tr("Show host calls"), [this] { m_focus.showIdleCauses(); }));
    }
    if (!evidence.ops.empty()) {
        const std::shared_ptr<const std::vector<Row>> ops(m_content, &evidence.ops);
        links->addWidget(makeSmallButton(tr("Show in timeline"), [this, ops] { m_focus.showOps(*ops); }));
        links->addWidget(makeSmallButton(tr("Show ops"), [this, ops, title = windowTranslator()(line.title)] {
            m_focus.setOpFilter({title, ops});
            m_focus.showOperators(OperatorsTopic::Ops);
        }));
    }
    if (line.line == BudgetLine::AtPeak || line.line == BudgetLine::BelowPeak)
        links->addWidget(
            makeSmallButton(tr("Show roofline"), [this] { m_focus.showOperators(OperatorsTopic::Roofline); }));
    links->addStretch();
    return links;
}

} // namespace npuscope
