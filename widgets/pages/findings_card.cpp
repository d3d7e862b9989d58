#include "pages/findings_card.h"

#include "present/catalogue.h"
#include "present/finding_text.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {
namespace {

QLabel* makeFindingText(const QString& text, const char* tone, QFont::Weight weight = QFont::Normal)
{
    QLabel* label = makeParagraph(text);
    label->setFont(uiFont(weight == QFont::Normal ? 13 : 14, weight));
    setTone(label, tone);
    return label;
}

Row longestOp(const Finding& finding, const OpTable& ops)
{
    return std::ranges::max(finding.ops, {}, [&](Row op) { return ops.duration[op]; });
}

QWidget* makeSeverityBar(Severity severity)
{
    const QColor colour = severity == Severity::High     ? theme().of(Unit::AiCpu)
                          : severity == Severity::Medium ? theme().muted
                                                         : theme().idle;
    auto* bar = new QFrame;
    bar->setFixedWidth(4);
    bar->setStyleSheet(QStringLiteral("background: %1; border-radius: 2px").arg(colour.name()));
    return bar;
}

} // namespace

FindingsCard::FindingsCard(Focus& focus, QScrollArea* list)
    : Card(tr("Findings"), list, tr("failures first, then by cost; costs overlap")), m_focus(focus),
      m_list(list)
{
    list->setAccessibleName(tr("Findings"));
    list->setWidgetResizable(true);
    list->setFocusPolicy(Qt::NoFocus);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setStyleSheet(
        QStringLiteral("QScrollArea, QScrollArea > QWidget, #findingList { background: transparent; }"));
    addControl(makeLink(tr("Export findings…"),
                        [this] { emit m_focus.exportRequested(QStringLiteral("findings"), m_table); }));
}

QLayout* FindingsCard::makeLinks(const Finding& finding)
{
    QBoxLayout* links = row({}, 12);
    const auto add = [&](const QString& title, void (FindingsCard::*lead)(const Finding&)) {
        links->addWidget(makeLink(title, [this, finding, lead] {
            const std::size_t device =
                finding.ops.empty() && !finding.range ? m_focus.viewIndex() : finding.device;
            m_focus.setRun(m_focus.run(), device, [this, finding, lead] { (this->*lead)(finding); });
        }));
    };
    if (!finding.ops.empty() || finding.range)
        add(tr("Show in timeline"), &FindingsCard::showInTimeline);
    if (!finding.ops.empty())
        add(tr("Show ops"), &FindingsCard::showOps);
    const std::array topics{tr("Show in the log"), tr("Show steps"), tr("Show utilization"), tr("Show memory"),
                            tr("Show ranks")};
    if (finding.line || finding.topic != Topic::None)
        add(topics.at(static_cast<std::size_t>(finding.topic)), &FindingsCard::showTopic);
    links->addStretch();
    return links;
}

QWidget* FindingsCard::makeEntry(const Finding& finding, std::span<const Finding* const> symptoms)
{
    QLabel* cost = makeLabel(finding.cost ? qt(describeCost(finding)) : QString(), 14, QFont::DemiBold);
    cost->setAlignment(Qt::AlignTop | Qt::AlignRight);
    cost->setToolTip(tr("The most that fixing it can gain"));
    QBoxLayout* lines =
        column({row({{makeFindingText(qt(finding.title), "", QFont::DemiBold), 1}, cost}, 16)}, 3);
    for (const Message& line : finding.evidence)
        lines->addWidget(makeFindingText(qt(line), "muted"));
    for (const Finding* symptom : symptoms)
        lines->addWidget(makeFindingText(qt(describeSymptom(*symptom)), "muted"));
    for (const Message& line : finding.advice)
        lines->addWidget(makeFindingText(qt(translate("finding.try", line)), ""));
    lines->addLayout(makeLinks(finding));
    return widgetOf(row({makeSeverityBar(finding.severity), {lines, 1}}, 12));
}

void FindingsCard::addNotChecked(QBoxLayout& entries, const std::vector<NotChecked>& rules)
{
    QStringList needs;
    for (const NotChecked& rule : rules)
        needs += qt(translate("finding.needs", translate("rule." + rule.id), rule.needs));
    QLabel* list = makeFindingText(needs.join(u'\n'), "muted");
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
    for (const Finding& finding : diagnosis.findings) {
        if (finding.explainedBy.empty())
            entries->addWidget(makeEntry(finding, symptomsOf(diagnosis, finding)));
    }
    for (const Message& caveat : diagnosis.caveats)
        entries->addWidget(makeFindingText(qt(caveat), "warm"));
    if (diagnosis.findings.empty() && !diagnosis.notChecked.empty())
        entries->addWidget(makeFindingText(qt(translate("finding.none")), ""));
    if (!diagnosis.explanations.empty())
        entries->addWidget(makeFindingText(tr("Good to know"), "", QFont::DemiBold));
    for (const Message& explanation : diagnosis.explanations)
        entries->addWidget(makeFindingText(qt(explanation), "muted"));
    if (!diagnosis.notChecked.empty())
        addNotChecked(*entries, diagnosis.notChecked);
    entries->addStretch();
    // One of its links may be what led here.
    if (QWidget* old = m_list->takeWidget())
        old->deleteLater();
    m_list->setWidget(widgetOf(entries));
    m_list->widget()->setObjectName("findingList");
    m_list->widget()->setAutoFillBackground(false);
    setVisible(!diagnosis.findings.empty() || !diagnosis.explanations.empty());
}

void FindingsCard::showInTimeline(const Finding& finding)
{
    if (finding.range)
        m_focus.showRange(*finding.range);
    else
        m_focus.showEvent(EventRef::op(longestOp(finding, m_focus.view()->ops())), finding.ops);
}

void FindingsCard::showOps(const Finding& finding)
{
    const DeviceRef& device = m_focus.view()->figures->device;
    const Row longest = longestOp(finding, device->ops);
    m_focus.showOperator(std::string(device.text(device->ops.type[longest])), device->ops.unit[longest]);
}

void FindingsCard::showTopic(const Finding& finding)
{
    // In the order of `Topic`. The log is on the Steps page.
    constexpr std::array pages{"steps", "steps", "utilization", "memory", "ranks"};
    emit m_focus.pageRequested(pages.at(static_cast<std::size_t>(finding.topic)));
    if (finding.line)
        emit m_focus.logLineRequested(*finding.line);
}

} // namespace npuscope
