#include "pages/finding_entry.h"

#include "present/finding_text.h"
#include "style/text.h"
#include "style/theme.h"

#include <QStringLiteral>
#include <cassert>

namespace npuscope {

namespace {

Row longestOpOf(const Finding& finding, const OpTable& ops)
{
    return std::ranges::max(finding.ops, {}, [&](Row op) { return ops.duration[op]; });
}

void showFindingInTimeline(Focus& focus, const Finding& finding)
{
    if (finding.range)
        focus.showRange(*finding.range);
    else
        focus.showEvent(EventRef::op(longestOpOf(finding, focus.view()->ops())), finding.ops);
}

void showOpsOfFinding(Focus& focus, const Finding& finding)
{
    const DeviceRef& device = focus.view()->figures->device;
    const Row longest = longestOpOf(finding, device->ops);
    focus.showOperator(std::string(device.text(device->ops.type[longest])), device->ops.unit[longest]);
}

void showTopicOfFinding(Focus& focus, const Finding& finding)
{
    switch (finding.topic) {
    // The log is on the Steps page.
    case Topic::None:
    case Topic::Steps: emit focus.pageRequested("steps"); break;
    case Topic::Utilization: emit focus.pageRequested("utilization"); break;
    case Topic::Memory: emit focus.pageRequested("memory"); break;
    case Topic::Ranks: emit focus.pageRequested("ranks"); break;
    case Topic::Roofline: focus.showOperators(OperatorsTopic::Roofline); break;
    case Topic::Chains: focus.showOperators(OperatorsTopic::Chains); break;
    case Topic::IdleCauses: focus.showOperators(OperatorsTopic::IdleTime); break;
    }
    if (finding.line)
        emit focus.logLineRequested(*finding.line);
}

} // namespace

FindingEntry::FindingEntry(Focus& focus, const Finding& finding, const Diagnosis& diagnosis, Title title)
{
    QBoxLayout* lines = column({}, 3);
    if (title == Title::Shown) {
        QLabel* cost = makeLabel(finding.cost ? qt(describeCost(finding)) : QString(), 13, QFont::DemiBold);
        cost->setAlignment(Qt::AlignTop | Qt::AlignRight);
        cost->setToolTip(tr("The most that fixing it can gain"));
        lines->addLayout(row({{makeText(qt(finding.title), "", QFont::DemiBold), 1}, cost}, 16));
    }
    const FindingText details = explainFinding(finding, diagnosis);
    for (const Message& line : details.evidence)
        lines->addWidget(makeText(qt(line), "muted"));
    for (const Message& line : details.advice)
        lines->addWidget(makeText(qt(line)));
    lines->addLayout(makeLinks(focus, finding));

    auto* bar = new QFrame;
    bar->setFixedWidth(3);
    bar->setStyleSheet(
        QStringLiteral("background: %1; border-radius: 1px").arg(colourOf(finding.severity).name()));
    setLayout(row({bar, {lines, 1}}, 11));
}

QColor FindingEntry::colourOf(Severity severity)
{
    if (severity == Severity::High)
        return theme().of(Unit::AiCpu);
    return severity == Severity::Medium ? theme().muted : theme().idle;
}

QString FindingEntry::listNotChecked(const std::vector<NotChecked>& rules)
{
    QStringList needs;
    for (const NotChecked& rule : rules)
        needs += qt(Message("finding.needs", Message("rule." + rule.id), rule.needs));
    return needs.join(u'\n');
}

QLayout* FindingEntry::makeLinks(Focus& focus, const Finding& finding)
{
    QBoxLayout* links = row({}, 12);
    const auto add = [&](const QString& title, void (*lead)(Focus&, const Finding&)) {
        links->addWidget(makeLink(title, [&focus, finding, lead] {
            const std::size_t device =
                finding.ops.empty() && !finding.range ? focus.viewIndex() : finding.device;
            focus.setRun(focus.run(), device, [&focus, finding, lead] { lead(focus, finding); });
        }));
    };
    if (!finding.ops.empty() || finding.range)
        add(tr("Show in timeline"), showFindingInTimeline);
    if (!finding.ops.empty())
        add(tr("Show ops"), showOpsOfFinding);
    // In the order of `Topic`.
    const std::array topics{tr("Show in the log"), tr("Show steps"),     tr("Show utilization"),
                            tr("Show memory"),     tr("Show ranks"),     tr("Show roofline"),
                            tr("Show chains"),     tr("Show host calls")};
    if (finding.line || finding.topic != Topic::None)
        add(topics.at(static_cast<std::size_t>(finding.topic)), showTopicOfFinding);
    if (finding.ranksToCompare)
        links->addWidget(makeComparisonLink(focus, finding));
    links->addStretch();
    return links;
}

QPushButton* FindingEntry::makeComparisonLink(Focus& focus, const Finding& finding)
{
    assert(finding.ranksToCompare);
    return makeLink(tr("Compare with a typical rank"), [&focus, ranks = *finding.ranksToCompare] {
        emit focus.ranksComparisonRequested(ranks.first, ranks.second);
    });
}

} // namespace npuscope
