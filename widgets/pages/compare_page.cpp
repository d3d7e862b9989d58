#include "pages/compare_page.h"

#include "attached/log_panel.h"
#include "base/keys.h"
#include "base/unicode.h"
#include "comparing/work_dialog.h"
#include "findings/diagnose.h"
#include "ops/kernel_names.h"
#include "present/budget_text.h"
#include "present/comparison_text.h"
#include "present/model_tables.h"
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
    return {{{base, indexOfCommonRank(*base, *other)}, {other, indexOfCommonRank(*other, *base)}}};
}

} // namespace

ComparePage::ComparePage(Focus& focus)
    : Page(focus), m_pickers{new SidePicker(tr("Base"), focus), new SidePicker(tr("New"), focus)}
{
    for (QWidget* part : std::initializer_list<QWidget*>{m_causes, m_differences}) {
        part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        part->setMinimumSize(280, 160);
    }
    m_evidence->setMinimumHeight(190);
    auto* times = new QWidget;
    m_timeOrMemory = stackOf({times, new Card(tr("Peak memory"), m_peaks)});
    m_results = new OrMessage(m_timeOrMemory);
    m_pickerRow = widgetOf(row({{m_pickers[0], 1},
                                makeSmallButton(tr("Swap"), [this] { swapSides(); }),
                                {m_pickers[1], 1},
                                makeSmallButton(tr("Batch…"), [this] { askForWork(); })},
                               14));
    m_mode->hide();
    m_series->hide();
    QBoxLayout* top = row({m_mode, {m_pickerRow, 1}}, 4);
    top->setAlignment(m_mode, Qt::AlignLeft);
    setContent(column({top, {m_results, 1}, {m_series, 1}}, 6));
    // Qt styles a widget again for each new ancestor, so the largest parts go in last.
    QSplitter* figures =
        makeSplitter("compareColumns", Qt::Horizontal, {{m_causes, 440}, {m_differences, 660}});
    times->setLayout(column(
        {m_verdict, {makeSplitter("compareRows", Qt::Vertical, {{figures, 220}, {m_evidence, 350}}), 1}}, 6));
    connectParts();
}

void ComparePage::connectParts()
{
    for (SidePicker* picker : m_pickers) {
        connect(picker, &SidePicker::changed, this, [this](bool isOtherRun) {
            m_sidesAreDefault = false;
            m_wholeWindows.reset();
            if (isOtherRun) {
                m_work.reset();
                m_needsMatching = true;
                compare(runOf(0), runOf(1));
            } else {
                restart();
            }
        });
        connect(picker, &SidePicker::readingEnded, this, &ComparePage::restart);
    }
    connect(m_mode, &QTabBar::currentChanged, this, [this] {
        m_series->setVisible(showsSeries());
        m_results->setVisible(!showsSeries());
        m_pickerRow->setVisible(!showsSeries());
        m_series->clear();
        restart();
    });
    connect(m_series, &SeriesPanel::pairRequested, this, [this](const RunPtr& base, const RunPtr& other) {
        compare(base, other);
        setShowsSeries(false);
    });
    connect(m_causes, &CausesCard::causesChosen, m_differences, &DifferencesCard::narrowTo);
    connect(m_causes, &CausesCard::nodeChosen, m_differences, &DifferencesCard::showNode);
    connect(m_causes, &CausesCard::partChosen, m_evidence, &EvidenceCard::showPart);
    connect(m_layers, &LayersPanel::kernelsActivated, this,
            [this](const std::array<std::optional<Row>, 2>& ops) {
                m_evidence->showTimelines();
                m_timelines->dimNone();
                m_timelines->revealOps(ops);
            });
    connect(m_differences, &DifferencesCard::pairingChanged, this, [this] { start(true); });
    connect(m_differences, &DifferencesCard::pairingChanged, this, &ComparePage::detailsChanged);
    connect(m_timelines, &TwinTimelines::keptChanged, this, &ComparePage::detailsChanged);
    connect(m_differences, &DifferencesCard::rowChosen, this, &ComparePage::showRow);
    connect(m_differences, &DifferencesCard::rowActivated, m_timelines, &TwinTimelines::reveal);
    connect(m_timelines, &TwinTimelines::opChosen, this, [this](std::size_t side, Row op) {
        if (m_shown)
            m_differences->showOp(side, op);
    });
    connect(m_timelines, &TwinTimelines::rangeDragged, this, [this] {
        for (const std::size_t side : {0, 1})
            m_pickers[side]->offerRange(m_timelines->draggedRange(side));
    });
}

void ComparePage::setRuns(const std::vector<RunPtr>& runs)
{
    const std::array<SideChoice, 2> before = sides();
    m_runs = runs;
    m_mode->setVisible(runs.size() > 2);
    if (runs.size() <= 2)
        m_mode->setCurrentIndex(0);
    for (SidePicker* picker : m_pickers)
        picker->setRuns(runs);
    if (runs.empty()) {
        m_job.cancel();
        m_diagnosisJob.cancel();
        m_shown.reset();
        m_peaks->clear();
    } else if (!runOf(0) || !runOf(1)) {
        const auto another = [&](const RunPtr& than) {
            return runs.front() != than ? runs.front() : runs.back();
        };
        const RunPtr base = runOf(0) ? runOf(0) : another(runOf(1));
        compare(base, runOf(1) ? runOf(1) : another(base));
    } else if (runOf(0) != before[0].run || runOf(1) != before[1].run) {
        // A trace may allow a better pairing than its tables did.
        m_needsMatching = m_needsMatching || before[0].run->isPreview() || before[1].run->isPreview();
        if (m_sidesAreDefault)
            compare(runOf(0), runOf(1));
        else
            restart();
    }
    if (showsSeries())
        invalidate();
}

void ComparePage::setShowsSeries(bool showsSeries)
{
    m_mode->setCurrentIndex(showsSeries && m_runs.size() > 2 ? 1 : 0);
}

void ComparePage::compare(const RunPtr& base, const RunPtr& other)
{
    setSides(defaultSides(base, other));
    m_sidesAreDefault = true;
}

void ComparePage::setSides(const std::array<SideChoice, 2>& sides)
{
    m_sidesAreDefault = false;
    m_wholeWindows.reset();
    const auto isOtherRun = [&](std::size_t side) {
        return !runOf(side) || !sides[side].run || runOf(side)->id != sides[side].run->id;
    };
    if (isOtherRun(0) || isOtherRun(1)) {
        m_work.reset();
        m_needsMatching = true;
    }
    for (const std::size_t side : {0, 1})
        m_pickers[side]->setChoice(sides[side]);
    restart();
}

SavedComparison ComparePage::saved() const
{
    SavedComparison saved{.showsSeries = showsSeries(), .timeline = m_timelines->kept()};
    // The page finds the part that both runs share again by itself, and then says that it did.
    if (!m_sidesAreDefault && !m_wholeWindows) {
        const auto windowOf = [](const SideChoice& side) {
            return side.window ? savedFormOf(*side.window) : side.wanted;
        };
        saved.base.window = windowOf(m_pickers[0]->choice());
        saved.other.window = windowOf(m_pickers[1]->choice());
    }
    if (!m_needsMatching) {
        saved.matching = keyOf(m_differences->matching());
        saved.pairs = m_differences->pairs();
    }
    if (m_work) {
        saved.baseWork = m_work->base;
        saved.otherWork = m_work->other;
        saved.countsTokens = m_work->unit == WorkUnit::Token;
    }
    return saved;
}

void ComparePage::restore(const SavedComparison& saved, std::array<SideChoice, 2> sides)
{
    sides[0].wanted = saved.base.window;
    sides[1].wanted = saved.other.window;
    setSides(sides);
    m_sidesAreDefault = !saved.base.window && !saved.other.window;
    m_work.reset();
    if (std::min(saved.baseWork, saved.otherWork) > 0 &&
        std::max(saved.baseWork, saved.otherWork) <= mostStatedWork)
        m_work = {saved.countsTokens ? WorkUnit::Token : WorkUnit::Sample, saved.baseWork, saved.otherWork};
    if (const std::optional<Matching> matching = valueOfKey(allMatchings, saved.matching)) {
        m_differences->resetFor(*matching, saved.pairs);
        m_needsMatching = false;
    }
    m_timelines->restore(saved.timeline);
    setShowsSeries(saved.showsSeries);
    restart();
}

void ComparePage::setWindows(const CompareWindow& base, const CompareWindow& other)
{
    std::array<SideChoice, 2> chosen = sides();
    chosen[0].window = base;
    chosen[1].window = other;
    setSides(chosen);
}

void ComparePage::askForWork()
{
    if (!runOf(0) || !runOf(1))
        return;
    WorkDialog::ask(
        this,
        {tr("Base: %1").arg(qt(elided(runOf(0)->name, 30))), tr("New: %1").arg(qt(elided(runOf(1)->name, 30)))},
        m_work, [this](std::optional<StatedWork> work) {
            m_work = work;
            restart();
        });
}

void ComparePage::swapSides()
{
    m_sidesAreDefault = false;
    if (m_work)
        std::swap(m_work->base, m_work->other);
    if (m_wholeWindows)
        std::ranges::reverse(*m_wholeWindows);
    const SideChoice base = m_pickers[0]->choice();
    m_pickers[0]->setChoice(m_pickers[1]->choice());
    m_pickers[1]->setChoice(base);
    m_differences->resetFor(m_differences->matching());
    restart();
}

void ComparePage::restart()
{
    m_job.cancel();
    m_diagnosisJob.cancel();
    m_shown.reset();
    emit sidesChanged();
    invalidate();
}

bool ComparePage::requireSides()
{
    for (const SidePicker* picker : m_pickers) {
        const SideChoice& side = picker->choice();
        if (picker->isReading())
            m_results->setMessage(qt(Message("task.reading", side.run->name)));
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

std::array<Subject, 2> ComparePage::subjects() const
{
    const auto [base, other] = sides();
    return {Subject{base.run, base.view->capture, base.view->figures},
            Subject{other.run, other.view->capture, other.view->figures}};
}

bool ComparePage::showMemoryAlone()
{
    const auto [base, other] = sides();
    m_peaks->clear();
    const bool shows = base.view && other.view && (!base.window || !other.window) && base.run != other.run &&
                       m_peaks->setSides(subjects());
    m_timeOrMemory->setCurrentIndex(shows ? 1 : 0);
    if (shows)
        m_results->setMessage({});
    return shows;
}

void ComparePage::chooseLikeSteps()
{
    std::array<SideChoice, 2> agreed = sides();
    agreeOnWindows(*agreed[0].window, *agreed[1].window);
    for (const std::size_t side : {0, 1}) {
        if (agreed[side].window->times.kind != m_pickers[side]->choice().window->times.kind)
            m_pickers[side]->setChoice(agreed[side]);
    }
}

void ComparePage::rebuild()
{
    if (showsSeries()) {
        m_series->compute(m_runs);
        return;
    }
    m_pickers[0]->setColour(theme().base);
    m_pickers[1]->setColour(theme().other);
    if (!runOf(0) || !runOf(1) || showMemoryAlone() || !requireSides())
        return;
    if (m_sidesAreDefault)
        chooseLikeSteps();
    const CompareWindow& base = *m_pickers[0]->choice().window;
    const CompareWindow& other = *m_pickers[1]->choice().window;
    if (m_runs.size() == 1 && base.figures == other.figures && base.ranges == other.ranges) {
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
    m_keepView = keepView && m_shown && (m_keepView || !m_job.pending());
    const auto [base, other] = sides();
    ComparisonRequest request{.base = {base.run, *base.window},
                              .other = {other.run, *other.window},
                              .pairing = {m_differences->matching(), m_differences->pairs()},
                              .mayChangeKind = false,
                              .wantsModules = true,
                              .diagnose = focus().access().diagnose,
                              .work = m_work};
    // The choice of modules may be left from other sides.
    if (request.pairing.matching == Matching::Module && !canCompareModules(*base.window, *other.window))
        request.pairing.matching.reset();
    m_job.start([request, kept = m_keepView ? m_shown : std::nullopt](Progress& progress) {
        return kept ? withPairing(*kept, request.pairing) : askComparison(request, progress);
    });
}

void ComparePage::showVerdict(const ComparisonAnswer& result)
{
    const Comparison& comparison = result.comparison;
    const std::array sides = this->sides();
    const std::array titles{asText(elided(windowTranslator()(result.baseName), 26)),
                            asText(elided(windowTranslator()(result.otherName), 26))};
    const std::array names{qt(titles[0]), qt(titles[1])};
    QStringList notes = qt(notesOnVerdict(comparison, result.findings.value_or(FindingChanges())));
    if (m_wholeWindows) {
        const std::string& part = comparison.other.name.empty() ? comparison.base.name : comparison.other.name;
        notes.prepend(tr("The runs do different work, so only what both run is compared: %1.").arg(qt(part)));
    }
    m_verdict->setVerdict(qt(verdictSentence(comparison, titles[0], titles[1])), notes,
                          sides[0].run->synthetic() || sides[1].run->synthetic());
    offerLeads({});
    m_diagnosisJob.start([diagnose = focus().access().diagnose, run = sides[1].run](Progress& progress) {
        return diagnose(*run, run->ranks, progress);
    });
    m_causes->setComparison(comparison, result.modules);
    m_differences->setVisible(!isLog(*comparison.base.figures) && !isLog(*comparison.other.figures));

    m_timelines->setSides(sides, names);
    m_evidence->setMemory(subjects());
    m_evidence->setComparison(result, {sides[0].view, sides[1].view},
                              {LegendEntry{names[0], theme().base}, {names[1], theme().other}});
    m_evidence->setLosses({lossLine(*sides[0].run, {names[0], theme().base}),
                           lossLine(*sides[1].run, {names[1], theme().other})});
}

void ComparePage::offerLeads(const Diagnosis& ofNewRun)
{
    std::vector<VerdictPanel::Lead> leads;
    if (m_wholeWindows)
        leads.push_back({tr("Compare all of both runs' work"),
                         [this, whole = *m_wholeWindows] { setWindows(whole[0], whole[1]); }});
    if (const std::optional<SharedPart>& part = m_shown->sharedPart) {
        leads.push_back({tr("Compare only what both run: %1")
                             .arg(qt(part->other.name.empty() ? part->base.name : part->other.name)),
                         [this, part = *part] { setWindows(part.base, part.other); }});
    }
    const auto isOfAmount = [](const Trait& trait) {
        return (trait.key == "batch" || trait.key == "tokens") && trait.decisive &&
               trait.state() == Trait::State::Different;
    };
    if (!m_work && std::ranges::any_of(m_shown->comparison.traits, isOfAmount))
        leads.push_back({tr("Compare per sample or token…"), [this] { askForWork(); }});
    const bool canBlameModule = m_shown->modules && m_shown->comparison.verdict != Verdict::Uncertain;
    const std::optional<std::size_t> node = canBlameModule ? m_shown->modules->worstNode() : std::nullopt;
    // Some module is always a little slower. It is worth a look only from a hundredth of the base.
    if (node && m_shown->modules->ownDeltas[*node] * 100 >= m_shown->comparison.base.length) {
        const std::vector<Message> path = pathOfNode(m_shown->modules->tree, *node);
        const QString name =
            path.size() > 1 ? tr("%1 in %2").arg(qt(path.back()), qt(path[path.size() - 2])) : qt(path.back());
        leads.push_back({tr("The module that slowed most: %1, %2")
                             .arg(name, qt(formatChange(m_shown->modules->ownDeltas[*node]))),
                         [this, node] {
                             m_causes->showModules();
                             m_differences->showNode(*node);
                         }});
    }
    for (const Finding* finding : rootFindings(ofNewRun)) {
        leads.push_back({tr("New run: %1").arg(qt(finding->title)), [this] {
                             const SideChoice side = sides()[1];
                             focus().setRun(side.run, side.viewIndex,
                                            [this] { emit focus().pageRequested("overview"); });
                         }});
    }
    m_verdict->setLeads(leads);
}

void ComparePage::showResult(const ComparisonAnswer& result)
{
    if (m_sidesAreDefault && result.sharedPart) {
        const std::array whole{*sides()[0].window, *sides()[1].window};
        setWindows(result.sharedPart->base, result.sharedPart->other);
        m_wholeWindows = whole;
        return;
    }
    m_results->setMessage({});
    m_shown = result;
    m_kernels->hide();
    if (!m_keepView)
        showVerdict(result);
    m_timelines->dimNone();
    if (!result.ops->rows.empty())
        m_timelines->scrollTo(result.ops->rows.front());
    m_differences->setDifferences(result.comparison, result.ops, result.modules);
}

void ComparePage::showRow(const OpDifference& row)
{
    if (!m_shown)
        return;
    if (m_differences->showsTree()) {
        m_timelines->lightUp(m_shown->modules->keys, row.key,
                             static_cast<std::uint32_t>(m_shown->modules->tree.nodes[row.key].end));
        m_causes->setCurrentNode(row.key);
    } else {
        m_timelines->lightUp(m_shown->ops->keys, row.key, row.key + 1);
    }
    const QString title = qt(elided(
        shortKernelName(windowTranslator()(titleOfKey(row.name, m_shown->ops->matching, row.unplaced))), 44));
    m_kernels->showRow(title, row, m_shown->comparison);
    m_evidence->offerPipelines(title, row);
    m_evidence->showTimelines();
}

std::optional<Page::Export> ComparePage::exported() const
{
    if (showsSeries())
        return Export{.name = QStringLiteral("series"), .table = m_series->runTable(), .of = TableOf::Series};
    if (m_timeOrMemory->currentIndex() == 1)
        return Export{.name = QStringLiteral("memory-differences"),
                      .table = m_peaks->shownTable(),
                      .of = TableOf::Comparison};
    if (!m_shown)
        return std::nullopt;
    return Export{
        .name = QStringLiteral("differences"), .table = m_differences->shownTable(), .of = TableOf::Comparison};
}

extern const PageEntry comparePageEntry{"compare", makePage<ComparePage>};

} // namespace npuscope
