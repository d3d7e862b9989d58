#include "pages/plan_card.h"

#include "base/statistics.h"
#include "charts/bar_list.h"
#include "pages/cut_line_cover.h"
#include "pages/expanding_rows.h"
#include "pages/finding_entry.h"
#include "present/finding_text.h"
#include "style/text.h"
#include "style/theme.h"
#include "tables/table_view.h"

namespace npuscope {

PlanCard::PlanCard(Focus& focus)
    : m_focus(focus),
      m_exportPlan(offerExport(
          *this, tr("Plan…"), "plan", [this] { return planTable(*m_summary->diagnosis); }, TableOf::Job)),
      m_exportFindings(offerExport(
          *this, tr("Findings…"), "findings", [this] { return findingsTable(*m_summary->diagnosis); },
          TableOf::Job))
{
    new CutLineCover(*m_scroller);
    setBody(widgetOf(column({{m_scroller, 1}, row({m_try, nullptr})}, 8)));
}

void PlanCard::wait()
{
    setTitle(m_focus.run()->ranks.empty() ? tr("Findings") : tr("What to change"));
    setMessage(tr("Looking for causes…"));
    for (QAction* action : {m_exportPlan, m_exportFindings})
        action->setVisible(false);
}

void PlanCard::setSummary(const std::shared_ptr<const SummaryAnswer>& summary)
{
    m_summary = summary;
    const Diagnosis& diagnosis = *summary->diagnosis;
    const FindingGroups groups = groupFindings(diagnosis);
    const bool hasPlan = !diagnosis.plan.entries.empty();
    setMessage({});
    setHint({});

    QBoxLayout* parts = column({}, 8);
    parts->setContentsMargins(0, 2, 4, 0);
    addFindings(*parts, groups.urgent);
    if (hasPlan) {
        addPlan(*parts);
        addFoldedFindings(*parts, qt(Message("plan.others")), groups.others);
    } else {
        const Message why = diagnosis.findings.empty() ? describeNoFinding(diagnosis) : planHeadline(diagnosis);
        if (!why.empty())
            parts->addWidget(makeText(qt(why)));
        addFindings(*parts, groups.others);
    }
    addFoldedFindings(*parts, qt(Message("plan.no-clear-gain")), groups.withoutClearGain);
    addRemarks(*parts);
    parts->addStretch(1);
    m_scroller->setContent(widgetOf(parts));

    m_try->setVisible(summary->subject.has(Capability::ComputeOps) && summary->subject.has(Capability::Ops));
    m_exportPlan->setVisible(hasPlan);
    m_exportFindings->setVisible(!diagnosis.findings.empty());
}

QWidget* PlanCard::makeStepBars(Nanos now, const std::vector<std::pair<QString, Nanos>>& estimates)
{
    std::vector<BarList::Bar> bars{
        {tr("Now"), durationText(now), {{0, static_cast<double>(now), theme().muted}}, true}};
    for (const auto& [title, time] : estimates) {
        // Rounding to two digits would show a change where there is next to none.
        if (shareOf(std::abs(now - time), now) < leastClearGain)
            bars.push_back({title, tr("about the same"), {{0, static_cast<double>(time), theme().idle}}});
        else
            bars.push_back({title,
                            QStringLiteral("≈ ") + qt(asEstimate(time)),
                            {{0, static_cast<double>(time), time > now ? theme().worse : theme().better}}});
    }
    auto* list = new BarList(tr("Time now and after"), 21);
    list->setBars(std::move(bars));
    list->setFixedHeight(list->sizeHint().height());
    return list;
}

void PlanCard::addPlan(QBoxLayout& parts)
{
    const Plan& plan = m_summary->diagnosis->plan;
    const std::vector<PlanRow> entries = planRows(*m_summary->diagnosis);
    const QString what = plan.perStep ? tr("estimates for one step") : tr("estimates for the whole capture");
    const Message place = m_summary->placeOfPlan();
    setHint(place.empty() ? what : qt(place) + QStringLiteral(" · ") + what);

    std::vector<std::pair<QString, Nanos>> estimates;
    for (const PlanRow& entry : entries) {
        QString title = tr("After 1");
        if (entry.number > 1)
            title = entry.number == 2 ? tr("After 1 and 2") : tr("After 1 to %1").arg(entry.number);
        estimates.emplace_back(title, entry.stepAfter);
    }
    parts.addWidget(makeStepBars(plan.step, estimates));
    if (const Message larger = largerThanPlan(*m_summary->diagnosis); !larger.empty())
        parts.addWidget(makeText(qt(larger), "warm"));
    for (const PlanRow& entry : entries)
        parts.addWidget(makeEntry(entry));
    parts.addWidget(makeParagraph(asParagraph(qt(describeMethods(m_summary->diagnosis->plan)))));
}

QWidget* PlanCard::makeEntry(const PlanRow& entry)
{
    const Remedy& remedy = *entry.remedy;
    QLabel* badge = makeLabel(QString::number(entry.number), 12, QFont::DemiBold);
    badge->setObjectName("badge");
    badge->setFixedSize(20, 20);
    badge->setAlignment(Qt::AlignCenter);
    QLabel* gain = makeLabel(qt(describeGain(entry.gain)), 13, QFont::DemiBold);
    setTone(gain, "better");
    gain->setFixedHeight(20);
    QBoxLayout* head = row({badge, {makeText(qt(remedy.text), "", QFont::DemiBold), 1}, gain}, 8);
    head->setAlignment(badge, Qt::AlignTop);
    head->setAlignment(gain, Qt::AlignTop);

    QBoxLayout* lines = column({head, makeText(qt(m_summary->withRankOf(*entry.finding, remedy.because)))}, 4);
    if (!remedy.code.empty())
        lines->addWidget(FindingEntry::makeCodeBox(remedy.code));
    lines->addWidget(makeParagraph(asParagraph(qt(remarksOnRemedy(remedy)))));

    QPushButton* opener = makeSmallButton(tr("Show evidence"));
    opener->setCheckable(true);
    connect(opener, &QPushButton::toggled, opener,
            [opener](bool isOpen) { opener->setText(isOpen ? tr("Hide evidence") : tr("Show evidence")); });
    QBoxLayout* links = row({opener, nullptr}, 12);
    FindingEntry::prependMainLinks(*links, m_focus, *entry.finding, *m_summary->diagnosis);
    lines->addLayout(links);
    lines->addWidget(makeDetailsOf(opener, [this, summary = m_summary, finding = entry.finding] {
        return new FindingEntry(m_focus, *finding, *summary, FindingEntry::Place::InPlan);
    }));
    return frameOf(lines, {10, 8, 10, 6});
}

void PlanCard::addFindings(QBoxLayout& parts, const std::vector<const Finding*>& findings)
{
    for (const Finding* finding : findings) {
        parts.addWidget(new FindingEntry(m_focus, *finding, *m_summary, FindingEntry::Place::Alone));
        parts.addSpacing(4);
    }
}

void PlanCard::addFoldedFindings(QBoxLayout& parts, const QString& title,
                                 const std::vector<const Finding*>& findings)
{
    if (findings.empty())
        return;
    auto* lines = new ExpandingRows;
    for (const Finding* finding : findings) {
        lines->add({.title = qt(m_summary->titleOf(*finding)),
                    .colour = FindingEntry::colourOf(finding->severity),
                    .value = finding->cost ? qt(describeCost(*finding)) : QString()},
                   [this, summary = m_summary, finding] {
                       return new FindingEntry(m_focus, *finding, *summary, FindingEntry::Place::UnderRow);
                   });
    }
    parts.addLayout(column({makeText(title, "", QFont::DemiBold), lines}, 2));
}

void PlanCard::addRemarks(QBoxLayout& parts)
{
    const Diagnosis& diagnosis = *m_summary->diagnosis;
    for (const Message& explanation : diagnosis.explanations)
        parts.addWidget(makeText(qt(explanation), "muted"));
    for (const Message& line : whatToRecord(diagnosis))
        parts.addWidget(makeText(qt(line), "muted"));

    auto* lines = new ExpandingRows;
    const auto addList = [&](const QString& title, const QStringList& items, const QString& remark) {
        if (items.empty())
            return;
        lines->add({.title = title, .colour = theme().idle, .remark = remark}, [items] {
            QBoxLayout* list = column({}, 3);
            for (const QString& item : items)
                list->addWidget(makeText(item, "muted"));
            return widgetOf(list);
        });
    };
    const QStringList notes = qt(m_summary->notes);
    addList(tr("About this capture"), notes, asParagraph(notes));
    QStringList needs;
    for (const NotChecked& rule : diagnosis.notChecked)
        needs += qt(Message("finding.needs", Message("rule." + rule.id), rule.needs));
    addList(tr("Not checked: %1").arg(needs.size()), needs, {});
    parts.addWidget(lines);
}

} // namespace npuscope
