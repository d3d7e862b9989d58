#include "pages/finding_entry.h"

#include "base/strings.h"
#include "cluster/cluster.h"
#include "present/finding_text.h"
#include "style/text.h"
#include "style/theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QStringLiteral>
#include <cassert>

namespace npuscope {

namespace {

void showFindingInTimeline(Focus& focus, const Finding& finding)
{
    if (finding.range)
        focus.showGap(*finding.range);
    else
        focus.showOps(finding.ops);
}

void showOpsOfFinding(Focus& focus, const Finding& finding)
{
    focus.setRange(std::nullopt);
    focus.setOpFilter(
        {windowTranslator()(finding.title), std::make_shared<const std::vector<Row>>(finding.ops)});
    focus.showOperators(OperatorsTopic::Ops);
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
    case Topic::IdleCauses: focus.showIdleCauses(); break;
    }
    if (finding.line)
        emit focus.logLineRequested(*finding.line);
}

/// The link first brings the rank of the finding's ops into focus.
QPushButton* makeLinkOfFinding(const QString& title, Focus& focus, const Finding& finding,
                               void (*lead)(Focus&, const Finding&))
{
    return makeSmallButton(title, [&focus, finding, lead] {
        const std::size_t device = finding.ops.empty() && !finding.range ? focus.viewIndex() : finding.device;
        focus.setRun(focus.run(), device, [&focus, finding, lead] { lead(focus, finding); });
    });
}

} // namespace

FindingEntry::FindingEntry(Focus& focus, const Finding& finding, const SummaryAnswer& summary, Place place)
{
    const Diagnosis& diagnosis = *summary.diagnosis;
    QBoxLayout* lines = column({}, 3);
    if (place != Place::UnderRow) {
        QLabel* cost = makeLabel(finding.cost ? qt(describeCost(finding)) : QString(), 13, QFont::DemiBold);
        cost->setAlignment(Qt::AlignTop | Qt::AlignRight);
        cost->setToolTip(tr("The measured time that this finding is about. It is not a gain."));
        lines->addLayout(row({{makeText(qt(summary.titleOf(finding)), "", QFont::DemiBold), 1}, cost}, 16));
    }
    const FindingText details = explainFinding(finding, diagnosis);
    for (const Message& line : details.evidence)
        lines->addWidget(makeText(qt(line), "muted"));
    for (const auto& [remedy, line] : details.remedies) {
        lines->addWidget(makeText(qt(line)));
        if (!remedy->code.empty())
            lines->addWidget(makeCodeBox(remedy->code));
    }
    QBoxLayout* links = makeLinks(focus, finding);
    if (place != Place::InPlan)
        prependMainLinks(*links, focus, finding, diagnosis);
    lines->addLayout(links);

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

QWidget* FindingEntry::makeCodeBox(std::string_view code)
{
    QStringList lines;
    for (const std::string_view line : split(code, '\n'))
        lines += qt(line);
    QLabel* text = makeText(lines.join(u'\n'));
    QFont font = uiFont(12);
    font.setFamilies(QStringList{QStringLiteral("DejaVu Sans Mono"), QStringLiteral("Consolas"),
                                 QStringLiteral("monospace")} +
                     font.families());
    text->setFont(font);
    QPushButton* copy = makeSmallButton(tr("Copy"));
    connect(copy, &QPushButton::clicked, text, [text, copy] {
        QGuiApplication::clipboard()->setText(text->text());
        copy->setText(tr("Copied"));
    });
    QBoxLayout* both = row({{text, 1}, copy}, 6);
    both->setAlignment(copy, Qt::AlignTop);
    QFrame* box = frameOf(both, {9, 5, 5, 5});
    box->setObjectName("code");
    return box;
}

void FindingEntry::prependMainLinks(QBoxLayout& links, Focus& focus, const Finding& finding,
                                    const Diagnosis& diagnosis)
{
    const bool hasTimedOps = !finding.ops.empty() && diagnosis.cluster->ranks[finding.device]->span;
    if (hasTimedOps || finding.range)
        links.insertWidget(0, makeLinkOfFinding(tr("Show in timeline"), focus, finding, showFindingInTimeline));
    if (finding.missingRank)
        links.insertWidget(0, makeSmallButton(qt(Message("add-rank.button", *finding.missingRank)),
                                              [&focus] { emit focus.missingRankRequested(); }));
}

QBoxLayout* FindingEntry::makeLinks(Focus& focus, const Finding& finding)
{
    QBoxLayout* links = row({}, 12);
    if (!finding.ops.empty())
        links->addWidget(makeLinkOfFinding(tr("Show ops"), focus, finding, showOpsOfFinding));
    // In the order of `Topic`.
    const std::array topics{tr("Show in the log"), tr("Show steps"),     tr("Show utilization"),
                            tr("Show memory"),     tr("Show ranks"),     tr("Show roofline"),
                            tr("Show chains"),     tr("Show host calls")};
    if (finding.line || finding.topic != Topic::None)
        links->addWidget(makeLinkOfFinding(topics.at(static_cast<std::size_t>(finding.topic)), focus, finding,
                                           showTopicOfFinding));
    if (finding.ranksToCompare)
        links->addWidget(makeComparisonLink(focus, finding));
    links->addStretch();
    return links;
}

QPushButton* FindingEntry::makeComparisonLink(Focus& focus, const Finding& finding)
{
    assert(finding.ranksToCompare);
    return makeSmallButton(tr("Compare with a typical rank"), [&focus, ranks = *finding.ranksToCompare] {
        emit focus.ranksComparisonRequested(ranks.first, ranks.second);
    });
}

} // namespace npuscope
