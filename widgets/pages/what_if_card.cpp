#include "pages/what_if_card.h"

#include "base/strings.h"
#include "pages/finding_entry.h"
#include "pages/plan_card.h"
#include "present/quantities.h"
#include "style/text.h"

#include <QHeaderView>
#include <QSignalBlocker>
#include <fmt/format.h>

namespace npuscope {

namespace {

/// Quotes a word for a POSIX shell, unless it needs no quotes.
std::string shellWord(const std::string& word)
{
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:./";
    if (word.find_first_not_of(plain) == std::string::npos)
        return word;
    return "'" + replaced(word, "'", R"('\'')") + "'";
}

std::string whatIfCommandLine(const Subject& subject, std::span<const Alteration> alterations)
{
    const Run& run = *subject.run;
    const DeviceFacts& device = *subject.figures->device.device;
    std::string command = "npuscope whatif " + shellWord(run.path);
    if (device.rank && run.knownRankCount() > 1)
        command += fmt::format(" --rank {}", *device.rank);
    if (std::ranges::count(run.ranks, device.rank, [](const RankPtr& rank) { return rank->device.rank; }) > 1)
        command += fmt::format(" --device {}", device.id);
    for (const Alteration& alteration : alterations) {
        std::string what(keyOf(alteration.target));
        if (takesName(alteration.target))
            what += ':' + alteration.name;
        command += alteration.isRemoval
                       ? " --remove " + shellWord(what)
                       : " --scale " + shellWord(fmt::format("{}={}", what, alteration.factor));
    }
    return command;
}

} // namespace

WhatIfCard::WhatIfCard(Focus& focus) : Card(tr("Try a change")), m_focus(focus)
{
    m_percent->setAccessibleName(tr("Share of the recorded time"));
    m_percent->setRange(0, 200);
    m_percent->setSingleStep(5);
    m_percent->setPageStep(25);
    m_percent->setTickInterval(100);
    m_percent->setTickPosition(QSlider::TicksBelow);
    m_percent->setValue(50);
    m_percentText->setMinimumWidth(120);
    m_controls = widgetOf(column(
        {row({m_target, {m_name, 100}, nullptr}, 8), row({{m_percent, 1}, m_percentText, m_remove})}, 8));
    m_pathPart = widgetOf(column(
        {m_path,
         row({makeSmallButton(tr("Show in timeline"), [this] { m_focus.showCriticalPath(); }), nullptr})},
        2));
    offerExport(*m_pathPart, tr("Critical path…"), "critical-path", [this] { return pathTable(m_answer); });
    auto* scroller = new CardScroller(tr("Try a change"));
    QBoxLayout* parts = column({m_controls, m_result, m_pathPart, nullptr}, 10);
    parts->setContentsMargins(0, 2, 4, 0);
    scroller->setContent(widgetOf(parts));
    setBody(scroller);
    m_exportEstimate =
        offerExport(*this, tr("Estimate…"), "whatif", [this] { return estimateTable(m_answer); });
    addControl(makeSmallButton(tr("Back to the plan"), [this] { emit closed(); }));

    connect(m_target, &QComboBox::currentIndexChanged, this, &WhatIfCard::listNames);
    connect(m_name, &QComboBox::currentIndexChanged, this, &WhatIfCard::ask);
    connect(m_percent, &QSlider::valueChanged, this, &WhatIfCard::ask);
    connect(m_remove, &QCheckBox::toggled, this, &WhatIfCard::ask);
    connect(&focus, &Focus::leavingView, this, [this] { m_offeredFor.reset(); });
}

void WhatIfCard::open()
{
    if (m_offeredFor.lock() == m_focus.view()) {
        ask();
        return;
    }
    m_answer = {};
    m_exportEstimate->setVisible(false);
    setMessage(tr("Preparing the estimates…"));
    m_offersJob.start([whatIf = m_focus.whatIf(), figures = m_focus.subject().figures](Progress&) {
        return findOffers(*whatIf.get(), *figures);
    });
}

Table WhatIfCard::shownTable() const
{
    return m_answer.stepAfter ? estimateTable(m_answer) : pathTable(m_answer);
}

std::vector<WhatIfCard::Offer> WhatIfCard::findOffers(const WhatIf& whatIf, const DeviceFigures& figures)
{
    constexpr std::size_t mostNames = 200;
    std::vector<Offer> offers;
    for (const Target target : {Target::Ops, Target::Type, Target::Module, Target::Call, Target::Host,
                                Target::Loader, Target::Collectives, Target::Waits}) {
        Offer offer{target, whatIf.namesFor(target, mostNames)};
        const bool needsCollectives = target == Target::Collectives || target == Target::Waits;
        if ((takesName(target) && offer.names.empty()) ||
            (needsCollectives && figures.collectiveOps.count == 0))
            continue;
        const Alteration trial{target, takesName(target) ? offer.names.front() : ""};
        if (whatIf.ask({&trial, 1}).stepAfter)
            offers.push_back(std::move(offer));
    }
    return offers;
}

void WhatIfCard::showOffers(std::vector<Offer> offers)
{
    // In the order of `Target`.
    const std::array titles{
        tr("All compute ops"),       tr("The host"),   tr("The data loader"), tr("Collectives"),
        tr("Waits for other ranks"), tr("An op type"), tr("A host call"),     tr("A module")};
    m_offers = std::move(offers);
    m_offeredFor = m_focus.view();
    const QSignalBlocker quiet(m_target);
    m_target->clear();
    for (const Offer& offer : m_offers)
        m_target->addItem(titles.at(static_cast<std::size_t>(offer.target)));
    m_controls->setVisible(!m_offers.empty());
    listNames();
}

void WhatIfCard::listNames()
{
    const QSignalBlocker quiet(m_name);
    m_name->clear();
    if (!m_offers.empty()) {
        for (const std::string& name : m_offers[m_target->currentIndex()].names)
            m_name->addItem(qt(name));
    }
    m_name->setVisible(m_name->count() > 0);
    ask();
}

std::vector<Alteration> WhatIfCard::alterations() const
{
    if (m_offers.empty())
        return {};
    const Offer& offer = m_offers[m_target->currentIndex()];
    const bool isRemoval = m_remove->isChecked();
    return {{offer.target, offer.names.empty() ? "" : offer.names[m_name->currentIndex()],
             isRemoval ? 0 : m_percent->value() / 100.0, isRemoval}};
}

void WhatIfCard::ask()
{
    m_percent->setEnabled(!m_remove->isChecked());
    m_percentText->setEnabled(!m_remove->isChecked());
    m_percentText->setText(tr("%1 of its time").arg(qt(formatShare(m_percent->value() / 100.0, 0))));
    m_answerJob.start(
        [whatIf = m_focus.whatIf(), asked = alterations()](Progress&) { return whatIf.get()->ask(asked); });
}

void WhatIfCard::showAnswer(WhatIfAnswer answer)
{
    m_answer = std::move(answer);
    setMessage({});
    QLayout* result = m_result->layout();
    clearLayout(result);
    const auto add = [result](QWidget* part) {
        result->addWidget(part);
        // A layout would show it only in the next turn of the event loop, and the card would flicker.
        part->show();
    };
    if (m_answer.stepAfter)
        add(PlanCard::makeStepBars(m_answer.step, {{tr("After"), *m_answer.stepAfter}}));
    add(makeText(qt(m_answer.headline), "", QFont::DemiBold));
    // The remarks would invite a change where none can be estimated.
    if (m_answer.reason.empty())
        add(makeParagraph(asParagraph(qt(m_answer.remarks))));
    else
        add(makeText(qt(Message("plan.refused", m_answer.reason))));
    add(FindingEntry::makeCodeBox(whatIfCommandLine(m_focus.subject(), alterations())));
    m_exportEstimate->setVisible(m_answer.stepAfter.has_value());

    m_pathPart->setVisible(!m_answer.path.empty());
    m_path->setTable(pathTable(m_answer));
    m_path->setFixedHeight(m_path->horizontalHeader()->sizeHint().height() +
                           m_path->verticalHeader()->length() + 2);
}

} // namespace npuscope
