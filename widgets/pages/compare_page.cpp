#include "pages/compare_page.h"

#include "attached/log_panel.h"
#include "base/unicode.h"
#include "comparing/differences_card.h"
#include "comparing/evidence_card.h"
#include "comparing/twin_timelines.h"
#include "comparing/waterfall.h"
#include "pages/page_table.h"
#include "present/catalogue.h"
#include "present/comparison_text.h"
#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

namespace {

/// The lowest rank that has been read of both. A run beside itself is of interest rank against rank.
std::array<SideChoice, 2> defaultSides(const RunPtr& base, const RunPtr& other)
{
    if (base == other)
        return {{{base}, {other, other->ranks.size() > 1 ? 1U : 0U}}};
    const std::optional<int> common = lowestCommonRank(*base, *other);
    const auto sideOf = [&](const RunPtr& run) {
        const auto found =
            std::ranges::find(run->ranks, common, [](const RankPtr& rank) { return rank->device.rank; });
        return SideChoice{run,
                          found == run->ranks.end() ? 0 : static_cast<std::size_t>(found - run->ranks.begin())};
    };
    return {sideOf(base), sideOf(other)};
}

} // namespace

ComparePage::ComparePage(Focus& focus)
    : Page(focus), m_verdict(new ElidedLabel(19, QFont::DemiBold)), m_remarks(makeParagraph()),
      m_pickers{new SidePicker(tr("Base"), focus), new SidePicker(tr("New"), focus)},
      m_waterfall(new Waterfall), m_waterfallCard(new Card({}, m_waterfall)),
      m_differences(new DifferencesCard), m_timelines(new TwinTimelines), m_evidence(new EvidenceCard)
{
    m_verdict->setObjectName("verdict");
    for (QWidget* part : std::initializer_list<QWidget*>{m_waterfallCard, m_differences})
        part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_differences->setMinimumHeight(205);
    m_timelines->setMinimumHeight(250);
    m_evidence->setMinimumHeight(160);
    m_results = new OrMessage(widgetOf(column({column({m_verdict, m_remarks}, 2),
                                               {row({{m_waterfallCard, 4}, {m_differences, 6}}), 23},
                                               {m_timelines, 28},
                                               {m_evidence, 17}})));
    setContent(
        column({row({{m_pickers[0], 1}, makeLink(tr("Swap"), [this] { swapSides(); }), {m_pickers[1], 1}}, 14),
                {m_results, 1}},
               8));
    connectParts();
}

void ComparePage::connectParts()
{
    for (SidePicker* picker : m_pickers) {
        connect(picker, &SidePicker::changed, this, [this](bool isOtherRun) {
            m_sidesAreDefault = false;
            if (isOtherRun)
                compare(runOf(0), runOf(1));
            else
                restart();
        });
        connect(picker, &SidePicker::readingEnded, this, &ComparePage::restart);
    }
    connect(m_waterfall, &Waterfall::causesChosen, m_differences, &DifferencesCard::narrowTo);
    connect(m_differences, &DifferencesCard::pairingChanged, this, [this] { start(true); });
    connect(m_differences, &DifferencesCard::rowChosen, this, [this](const OpDifference& chosen) {
        m_timelines->lightUp(chosen.key);
        m_evidence->showKernels(chosen);
    });
    connect(m_differences, &DifferencesCard::rowActivated, m_timelines, &TwinTimelines::reveal);
    connect(m_timelines, &TwinTimelines::keyChosen, this, [this](std::uint32_t key) {
        m_differences->showKey(key);
        if (!m_shown)
            return;
        if (const auto chosen = std::ranges::find(m_shown->ops->rows, key, &OpDifference::key);
            chosen != m_shown->ops->rows.end())
            m_evidence->showKernels(*chosen);
    });
    connect(m_timelines, &TwinTimelines::rangeDragged, this, [this] {
        for (const std::size_t side : {0, 1})
            m_pickers[side]->offerRange(m_timelines->draggedRange(side));
    });
}

void ComparePage::setRuns(const std::vector<RunPtr>& runs)
{
    const std::array<SideChoice, 2> before = sides();
    m_runCount = runs.size();
    for (SidePicker* picker : m_pickers)
        picker->setRuns(runs);
    if (runs.empty()) {
        m_job.cancel();
        m_shown.reset();
    } else if (!runOf(0) || !runOf(1)) {
        const auto another = [&](const RunPtr& than) {
            return runs.front() != than ? runs.front() : runs.back();
        };
        const RunPtr base = runOf(0) ? runOf(0) : another(runOf(1));
        compare(base, runOf(1) ? runOf(1) : another(base));
    } else if (runOf(0) != before[0].run || runOf(1) != before[1].run) {
        if (m_sidesAreDefault)
            compare(runOf(0), runOf(1));
        else
            restart();
    }
}

void ComparePage::compare(const RunPtr& base, const RunPtr& other)
{
    setSides(defaultSides(base, other));
    m_sidesAreDefault = true;
}

void ComparePage::setSides(const std::array<SideChoice, 2>& sides)
{
    m_sidesAreDefault = false;
    m_needsMatching = true;
    for (const std::size_t side : {0, 1})
        m_pickers[side]->setChoice(sides[side]);
    restart();
}

void ComparePage::swapSides()
{
    m_sidesAreDefault = false;
    const SideChoice base = m_pickers[0]->choice();
    m_pickers[0]->setChoice(m_pickers[1]->choice());
    m_pickers[1]->setChoice(base);
    m_differences->resetFor(m_differences->matching());
    restart();
}

void ComparePage::restart()
{
    m_job.cancel();
    m_shown.reset();
    emit sidesChanged();
    invalidate();
}

bool ComparePage::requireSides()
{
    for (const SidePicker* picker : m_pickers) {
        const SideChoice& side = picker->choice();
        if (picker->isReading())
            m_results->setMessage(qt(translate("task.reading", side.run->name)));
        else if (!side.view)
            m_results->setMessage(tr("This rank of %1 cannot be read").arg(qt(side.run->name)),
                                  tr("Choose another rank, or open the run again."));
        else if (!side.window)
            m_results->setMessage(tr("%1 has nothing to compare").arg(qt(side.run->name)),
                                  tr("It has no device steps and no ops with times. Record device activity, or "
                                     "open the profiler's own files."));
        else
            continue;
        return false;
    }
    return true;
}

void ComparePage::chooseLikeSteps()
{
    std::array<SideChoice, 2> agreed = sides();
    agreeOnStepKind(*agreed[0].window, *agreed[1].window);
    for (const std::size_t side : {0, 1}) {
        if (agreed[side].window->times.kind != m_pickers[side]->choice().window->times.kind)
            m_pickers[side]->setChoice(agreed[side]);
    }
}

void ComparePage::rebuild()
{
    m_pickers[0]->setColour(theme().base);
    m_pickers[1]->setColour(theme().other);
    if (!runOf(0) || !runOf(1) || !requireSides())
        return;
    if (m_sidesAreDefault)
        chooseLikeSteps();
    const CompareWindow& base = *m_pickers[0]->choice().window;
    const CompareWindow& other = *m_pickers[1]->choice().window;
    if (m_runCount == 1 && base.figures == other.figures && base.ranges == other.ranges) {
        m_results->setMessage(tr("Open a second run to compare"),
                              tr("Drop an Ascend profile or a GPU trace on the window, or use File > Open. To "
                                 "compare two steps of this run, choose them above."));
        return;
    }
    if (std::exchange(m_needsMatching, false))
        m_differences->resetFor(defaultMatching(base.figures->device, other.figures->device));
    start(false);
}

void ComparePage::start(bool keepView)
{
    m_keepView = keepView && (m_keepView || !m_job.pending());
    m_job.start([base = *m_pickers[0]->choice().window, other = *m_pickers[1]->choice().window,
                 matching = m_differences->matching(), pairs = m_differences->pairs()](Progress&) {
        return Shown{compareWindows(base, other),
                     std::make_shared<const OpDifferences>(compareOps(base, other, matching, pairs))};
    });
}

void ComparePage::showVerdict(const Comparison& comparison)
{
    const std::array sides = this->sides();
    const auto [baseName, otherName] = sideNames(*sides[0].run, *comparison.base.figures->device.device,
                                                 *sides[1].run, *comparison.other.figures->device.device);
    const std::array names{qt(elided(baseName, 26)), qt(elided(otherName, 26))};
    m_verdict->setText(qt(verdictSentence(comparison, names[0].toStdString(), names[1].toStdString())));

    QStringList differing;
    for (const Trait& trait : comparison.traits) {
        if (trait.state() == Trait::State::Different)
            differing += qt(elided(translate(changeOf(trait)), 90));
    }
    for (const Message& reason : comparison.reasons) {
        if (!differing.contains(qt(reason)))
            differing.prepend(qt(reason));
    }
    QStringList remarks{differing.empty() ? QString() : differing.join(u" · ") + u'.',
                        qt(describeWindows(comparison))};
    for (const Message& caution : comparison.cautions)
        remarks += qt(caution);
    if (sides[0].run->synthetic() || sides[1].run->synthetic())
        remarks += tr("Synthetic data.");
    m_remarks->setText(remarks.join(u' ').trimmed());

    m_waterfallCard->setTitle(
        comparison.delta() == 0
            ? tr("No difference")
            : tr("What makes the %1 difference").arg(durationText(std::abs(comparison.delta()))));
    m_waterfall->setComparison(comparison, names[0], names[1]);
    m_differences->setVisible(!isLog(*comparison.base.figures) && !isLog(*comparison.other.figures));
    m_timelines->setVisible(!isLog(*comparison.base.figures) || !isLog(*comparison.other.figures));
    m_timelines->setSides(sides, names);
    m_evidence->setComparison(comparison, {sides[0].view, sides[1].view},
                              {LegendEntry{names[0], theme().base}, {names[1], theme().other}});
    m_evidence->setLosses({lossLine(*sides[0].run, {names[0], theme().base}),
                           lossLine(*sides[1].run, {names[1], theme().other})});
}

void ComparePage::showResult(const Shown& result)
{
    m_results->setMessage({});
    m_shown = result;
    if (!m_keepView)
        showVerdict(result.comparison);
    m_timelines->setDifferences(m_shown->ops);
    const bool perStep = result.comparison.base.isStep() && result.comparison.other.isStep();
    m_differences->setDifferences(m_shown->ops,
                                  (perStep ? tr("summed per step · %1 paired") : tr("summed · %1 paired"))
                                      .arg(qt(formatShare(m_shown->ops->matchedShare, 0))));
}

std::optional<Page::Export> ComparePage::exported() const
{
    return m_shown ? std::optional(Export{QStringLiteral("differences"), m_differences->shownTable()})
                   : std::nullopt;
}

extern const PageEntry comparePageEntry{"compare", makePage<ComparePage>};

} // namespace npuscope
