#include "pages/page.h"
#include "present/wording.h"
#include "ranks/other_ranks_field.h"
#include "state/focus.h"
#include "style/kept_choices.h"
#include "style/text.h"
#include "timeline/details_panel.h"
#include "timeline/hit_list.h"
#include "timeline/lower_panel.h"
#include "timeline/minimap.h"
#include "timeline/notes_panel.h"
#include "timeline/path_light.h"
#include "timeline/query_panel.h"
#include "timeline/step_strip.h"
#include "timeline/timeline_colours.h"
#include "timeline/timeline_tips.h"
#include "timeline/timeline_view.h"

#include <QKeyEvent>
#include <QMenu>
#include <QScopedValueRollback>
#include <QShortcut>

namespace npuscope {

/// Ties a timeline, its search, its details and its queries to the shared selection and range.
class TimelinePage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::TimelinePage)

public:
    explicit TimelinePage(Focus& focus);

    std::optional<Export> exported() const override;

protected:
    void rebuild() override;
    void followRun() override;
    void followRange() override;
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void connectTimeline();
    void connectControls();
    Nanos origin() const { return focus().view()->extent().start; }
    bool showsFocus() const { return focus().view() && m_shown.lock() == focus().view(); }
    QPushButton* makeShowMenu();
    void keepTimeline();
    void followKeptTimeline();
    void takeSelection();
    void showOtherRanks();
    void followSelection();
    void followHighlight();
    void reveal();
    void search();
    void showHits(HighlightPtr hits);
    void goToHit(int direction);
    std::optional<std::size_t> currentHit() const;

    QLineEdit* m_search = keptAs("search", makeField(tr("Search ops and calls  ( / )"), 210));
    QLabel* m_hitCount = new ElidedLabel(12, QFont::Normal, "muted");
    QComboBox* m_grouping =
        keptAs("lanes", makeCombo(tr("Device lanes"), {tr("Lanes by unit"), tr("Lanes by stream")}));
    QLineEdit* m_laneFilter = keptAs("lane-filter", makeField(tr("Filter lanes"), 120));
    QPushButton* m_showHidden;
    OtherRanksField* m_otherRanks = keptAs("other-ranks", new OtherRanksField(focus()));
    StepStrip* m_strip = new StepStrip;
    Minimap* m_minimap = new Minimap;
    TimelineView* m_timeline = new TimelineView;
    TimelineColours* m_colours = new TimelineColours(*m_timeline);
    PathLight* m_path = new PathLight(focus(), *m_timeline);
    DetailsPanel* m_details = new DetailsPanel(focus());
    HitList* m_hits = new HitList(focus());
    QueryPanel* m_query = new QueryPanel(focus());
    NotesPanel* m_notes = new NotesPanel(focus(), *m_timeline);
    LowerPanel* m_lower = new LowerPanel(
        *m_timeline,
        {{tr("Details"), m_details}, {tr("Results"), m_hits}, {tr("Query"), m_query}, {tr("Notes"), m_notes}},
        m_colours);
    /// Whether what stands out is the partners of a collective.
    bool m_showsPartners = false;
    /// The view on show is remembered, so that a rebuild for another theme keeps the zoom.
    std::weak_ptr<const DeviceView> m_shown;
    /// The timeline and its kept form are being made alike, and neither is to answer the other.
    bool m_isRestoring = false;
    /// Enter was pressed before the search had finished.
    int m_waitingDirection = 0;
    ViewJob<HighlightPtr> m_job{focus(), [this](HighlightPtr hits) { showHits(std::move(hits)); }};
};

TimelinePage::TimelinePage(Focus& focus)
    : Page(focus), m_showHidden(makeSmallButton({}, [this] { m_timeline->changeRows(&TimelineRows::showAll); }))
{
    QFrame* lanes =
        frameOf(column({row({{m_strip, 1}, {m_minimap, 1}}), m_path, {m_timeline, 1}}, 3), {6, 6, 3, 4});
    QSplitter* splitter = makeSplitter("timelineSplitter", Qt::Vertical, {{lanes, 700}, {m_lower, 1}});
    splitter->setHandleWidth(5);
    splitter->setStretchFactor(0, 1);
    m_hitCount->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setContent(column({row({m_search,
                            {m_hitCount, 1},
                            m_showHidden,
                            m_path->toggle(),
                            m_otherRanks,
                            m_laneFilter,
                            m_grouping,
                            makeShowMenu(),
                            makeButton(tr("Keys"), [this] { TimelineTips::showKeys(this); })},
                           8),
                       {splitter, 1}},
                      6));
    connectTimeline();
    connectControls();
    connect(&focus, &Focus::selectionChanged, this, &TimelinePage::followSelection);
    connect(&focus, &Focus::highlightChanged, this, &TimelinePage::followHighlight);
    connect(&focus, &Focus::revealRequested, this, &TimelinePage::reveal);
    connect(&focus, &Focus::leavingView, this, [this] { m_shown.reset(); });
    connect(&focus.timelines(), &KeptTimelines::changed, this, &TimelinePage::followKeptTimeline);
}

void TimelinePage::keepTimeline()
{
    if (m_isRestoring || !showsFocus())
        return;
    const TimelineScene& scene = m_timeline->scene();
    const QScopedValueRollback keeping(m_isRestoring, true);
    focus().timelines().set(focus().run()->id,
                            {focus().view()->extent(), scene.visibleOf(0), shifted(scene.marks, origin())});
}

void TimelinePage::followKeptTimeline()
{
    if (m_isRestoring || !showsFocus())
        return;
    const KeptTimeline kept = focus().timelines().onClock(focus().run()->id, focus().view()->extent());
    const QScopedValueRollback restoring(m_isRestoring, true);
    m_timeline->restore(shifted(kept, -origin()));
}

QPushButton* TimelinePage::makeShowMenu()
{
    auto* menu = new QMenu(this);
    for (const auto& [title, shown] : {std::pair(tr("Library frames"), &TimelineRows::withLibraryFrames),
                                       {tr("Counters that never change"), &TimelineRows::withFlatCounters}}) {
        QAction* action = menu->addAction(title, this, [this, member = shown](bool isOn) {
            m_timeline->changeRows([&](TimelineRows& rows) { rows.*member = isOn; });
        });
        action->setCheckable(true);
        connect(menu, &QMenu::aboutToShow, action,
                [this, action, member = shown] { action->setChecked(m_timeline->scene().rows.*member); });
    }
    return makeMenuButton(tr("Show"), menu);
}

void TimelinePage::takeSelection()
{
    if (!showsFocus())
        return;
    const std::optional<SideEvent> selected = m_timeline->selection();
    const bool isForeign = selected && selected->side > 0;
    m_details->setForeignEvent(isForeign ? m_timeline->scene().sides[selected->side].view : nullptr,
                               isForeign ? selected->event : EventRef());
    focus().select(selected && !isForeign ? std::optional(selected->event) : std::nullopt);
    if (!focus().selection())
        m_details->refresh();
    // A click in the timeline asks about that event; a step to the next hit does not.
    if (selected && (m_lower->current() == m_notes || (m_lower->current() == m_hits && !currentHit())))
        m_lower->setCurrent(m_details);
    if (selected) {
        m_lower->offer();
        m_timeline->scrollTo(*selected);
    }

    const std::optional<RankSides>& ranks = m_otherRanks->chosen();
    std::vector<HighlightPtr> partners = selected && ranks && ranks->views().size() > 1
                                             ? ranks->partnersOfEvent(*selected)
                                             : std::vector<HighlightPtr>();
    if (!std::exchange(m_showsPartners, !partners.empty()) && partners.empty())
        return;
    partners.resize(m_timeline->scene().sides.size());
    focus().setHighlight(partners.front());
    for (std::size_t side = 1; side < partners.size(); ++side)
        m_timeline->setHighlight(side, partners[side]);
}

void TimelinePage::showOtherRanks()
{
    if (!showsFocus())
        return;
    const std::optional<RankSides>& ranks = m_otherRanks->chosen();
    const std::vector<TimelineSide> all = ranks ? ranks->sides(origin()) : std::vector<TimelineSide>();
    m_timeline->setFurtherSides({all.begin() + (all.empty() ? 0 : 1), all.end()});
    m_colours->refresh();
    followHighlight();
}

void TimelinePage::followRun()
{
    if (isCurrent())
        m_otherRanks->refresh();
}

void TimelinePage::connectTimeline()
{
    connect(m_timeline, &TimelineView::selectionChanged, this, &TimelinePage::takeSelection);
    connect(m_timeline, &TimelineView::rangeStarted, m_details, &DetailsPanel::setOfHost);
    connect(m_timeline, &TimelineView::likeRequested, this, [this](EventRef event) {
        m_job.start([view = focus().view(), event](Progress&) { return eventsLike(*view, event); });
    });
    connect(m_timeline, &TimelineView::rangeChanged, this, [this] {
        const std::optional<TimeRange> range = m_timeline->scene().range;
        if (showsFocus())
            focus().setRange(range ? std::optional(range->shifted(origin())) : std::nullopt);
    });
    connect(m_timeline, &TimelineView::viewMoved, this, [this] {
        m_strip->setVisibleRange(m_timeline->scene().visibleOf(0));
        m_minimap->setVisibleRange(m_timeline->scene().visibleOf(0));
        m_details->setVisibleRange(m_timeline->scene().visibleOf(0));
        keepTimeline();
    });
    connect(m_timeline, &TimelineView::marksChanged, this, [this] {
        const std::size_t count = m_timeline->scene().marks.size();
        m_lower->setTitle(m_notes, count == 0 ? tr("Notes") : tr("Notes (%1)").arg(count));
        keepTimeline();
    });
    connect(m_notes, &NotesPanel::noteWritten, this, [this] { m_lower->setCurrent(m_notes); });
    connect(m_timeline, &TimelineView::gapChosen, this,
            [this](TimeRange gap) { focus().restoreRange(gap, true); });
    connect(m_timeline, &TimelineView::rowsChanged, this, [this] {
        const int hidden = m_timeline->scene().rows.hiddenCount();
        m_showHidden->setText(tr("Show %1 hidden").arg(hidden));
        m_showHidden->setVisible(hidden > 0);
    });
    connect(m_timeline, &TimelineView::hitRequested, this, &TimelinePage::goToHit);
    connect(m_timeline, &TimelineView::detailsToggled, m_lower, &LowerPanel::toggle);
    connect(m_timeline, &TimelineView::cleared, this, [this] {
        m_search->clear();
        focus().setHighlight(nullptr);
    });
    const auto startSearch = [this] {
        m_search->setFocus();
        m_search->selectAll();
    };
    connect(m_timeline, &TimelineView::searchRequested, this, startSearch);
    new QShortcut(QKeySequence::Find, this, startSearch);
}

void TimelinePage::connectControls()
{
    m_search->installEventFilter(this);
    connect(m_otherRanks, &OtherRanksField::chosenChanged, this, &TimelinePage::showOtherRanks);
    connect(m_minimap, &Minimap::timeChosen, this, [this](Nanos time) {
        m_timeline->move([&](Viewport& view) {
            view.show(view.range().shifted(time - origin() - view.range().start - view.range().length() / 2));
        });
    });
    connect(m_hits, &HitList::eventChosen, this, [this](EventRef event) {
        focus().select(event);
        m_timeline->revealSelection();
    });
    connect(m_search, &QLineEdit::textChanged, this, &TimelinePage::search);
    connect(m_grouping, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_timeline->changeRows([=](TimelineRows& rows) { rows.byStream = index == 1; });
    });
    connect(m_laneFilter, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_timeline->changeRows([&](TimelineRows& rows) { rows.filter = text; });
    });

    connect(m_strip, &StepStrip::stepChosen, this, [this](std::size_t step) {
        const bool byKeyboard = m_strip->hasFocus();
        openStep(step);
        if (byKeyboard)
            m_strip->setFocus();
    });
}

void TimelinePage::rebuild()
{
    const ViewPtr view = focus().view();
    if (view->figures && !view->capture->extent && !require(Capability::Timeline))
        return;
    if (!view->capture->extent) {
        explain(tr("Nothing with a time was recorded"),
                tr("The capture has no ops, host calls or steps to draw. The Overview says what is missing."));
        return;
    }
    if (m_shown.lock() != view) {
        const QString title = view->figures
                                  ? qt(productName(*view->figures->device.device)) + QStringLiteral(" · ") +
                                        qt(placeOf(*view->figures->device.device))
                                  : tr("Host steps");
        m_strip->setView(view);
        m_minimap->setView(view);
        m_timeline->setSides({{.view = view, .origin = origin(), .title = title}},
                             view->openingRange().shifted(-origin()));
        m_shown = view;
        followKeptTimeline();
        m_grouping->setEnabled(!view->lanes().byUnit.empty());
        if (!m_search->text().isEmpty())
            search();
    }
    m_otherRanks->refresh();
    m_colours->refresh();
    m_path->refresh();
    followSelection();
    followHighlight();
}

void TimelinePage::showEvent(QShowEvent* event)
{
    Page::showEvent(event);
    // Someone moving along the tabs with the arrow keys keeps them.
    if (const QWidget* focused = window()->focusWidget(); !focused || !focused->inherits("QTabBar"))
        m_timeline->setFocus();
}

void TimelinePage::followRange()
{
    if (!showsFocus())
        return;
    const std::optional<TimeRange> range = focus().range();
    m_timeline->setRange(range ? std::optional(range->shifted(-origin())) : std::nullopt);
    m_details->refresh();
    if (focus().showsGap())
        m_lower->setCurrent(m_details);
    if (range)
        m_lower->offer();
}

void TimelinePage::followSelection()
{
    if (!showsFocus())
        return;
    const std::optional<EventRef> event = focus().selection();
    if (const std::optional<SideEvent> shown = m_timeline->selection(); event || !shown || shown->side == 0)
        m_timeline->select(event ? std::optional(SideEvent{0, *event}) : std::nullopt);
    m_details->refresh();
    followHighlight();
}

void TimelinePage::followHighlight()
{
    if (!showsFocus())
        return;
    const HighlightPtr& highlight = focus().highlight();
    if (m_timeline->scene().sides.front().highlight != highlight)
        m_timeline->setHighlight(0, highlight);
    const QString count = highlight ? countText(std::ssize(highlight->hits)) : QString();
    const std::optional<std::size_t> hit = currentHit();
    if (const std::optional<RankSides>& ranks = m_otherRanks->chosen();
        ranks && (!highlight || m_showsPartners)) {
        m_hitCount->setText(ranks->empty() ? ranks->refusal() : ranks->describeAlignment());
        return;
    }
    if (!highlight)
        m_hitCount->setText(tr("Click an event or a gap, or drag a range · W S zoom · A D pan"));
    else if (m_timeline->scene().path && !hit)
        m_hitCount->setText(tr("Ops on the path: %1 · Enter goes to them").arg(count));
    else if (highlight->hits.empty())
        m_hitCount->setText(tr("No match"));
    else if (hit)
        m_hitCount->setText(tr("%1 of %2 · Enter for the next, Esc to clear")
                                .arg(countText(static_cast<std::int64_t>(*hit) + 1), count));
    else
        m_hitCount->setText(tr("%1 found · Enter goes to them").arg(count));
}

void TimelinePage::reveal()
{
    if (!showsFocus())
        return;
    m_timeline->setFocus();
    if (focus().selection())
        m_timeline->revealSelection();
    else if (const std::optional<TimeRange> range = m_timeline->scene().range)
        m_timeline->move([&](Viewport& view) { view.frame(*range); }, true);
}

void TimelinePage::search()
{
    m_waitingDirection = 0;
    m_job.start([view = focus().view(), text = m_search->text().toStdString()](Progress&) {
        return text.empty() ? nullptr : searchEvents(*view, text);
    });
}

void TimelinePage::showHits(HighlightPtr hits)
{
    if (hits) {
        m_lower->setCurrent(m_hits);
        m_lower->offer();
    } else if (m_lower->current() == m_hits) {
        m_lower->setCurrent(m_details);
    }
    m_showsPartners = false;
    focus().setHighlight(std::move(hits));
    if (m_waitingDirection != 0)
        goToHit(std::exchange(m_waitingDirection, 0));
}

std::optional<std::size_t> TimelinePage::currentHit() const
{
    const std::optional<EventRef> selected = focus().selection();
    if (!selected || !focus().highlight())
        return std::nullopt;
    const std::vector<Highlight::Hit>& hits = focus().highlight()->hits;
    const auto together =
        std::ranges::equal_range(hits, focus().view()->rangeOf(*selected).start, {}, &Highlight::Hit::start);
    const auto found = std::ranges::find(together, *selected, &Highlight::Hit::event);
    return found == together.end() ? std::nullopt : std::optional<std::size_t>(found - hits.begin());
}

void TimelinePage::goToHit(int direction)
{
    if (m_job.pending()) {
        m_waitingDirection = direction;
        return;
    }
    const HighlightPtr highlight = focus().highlight();
    if (!highlight || highlight->hits.empty())
        return;
    const std::vector<Highlight::Hit>& hits = highlight->hits;
    const std::optional<std::size_t> current = currentHit();
    const std::ptrdiff_t firstInView =
        std::ranges::lower_bound(hits, m_timeline->scene().visibleOf(0).start, {}, &Highlight::Hit::start) -
        hits.begin();
    const std::ptrdiff_t next =
        current ? static_cast<std::ptrdiff_t>(*current) + direction : firstInView + std::min(direction, 0);
    focus().select(hits[(next + std::ssize(hits)) % std::ssize(hits)].event);
    m_timeline->revealSelection();
}

bool TimelinePage::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != m_search || event->type() != QEvent::KeyPress)
        return Page::eventFilter(watched, event);
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter)
        goToHit(key->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    else if (key->key() == Qt::Key_Escape)
        m_search->clear();
    else
        return false;
    // The timeline's keys work at once, and Enter there goes on to the next hit.
    m_timeline->setFocus();
    return true;
}

std::optional<Page::Export> TimelinePage::exported() const
{
    if (m_lower->current() == m_notes)
        return Export{QStringLiteral("notes"), m_notes->shownTable()};
    if (m_lower->current() == m_hits)
        return Export{QStringLiteral("results"), m_hits->shownTable()};
    if (m_lower->current() == m_query && !m_query->shownTable().columns.empty())
        return Export{.name = QStringLiteral("query"), .table = m_query->shownTable(), .of = TableOf::Job};
    if (const std::optional<Table> table = m_details->table())
        return Export{QStringLiteral("range"), *table, {}, HotspotQuery{.range = focus().range()}};
    return std::nullopt;
}

extern const PageEntry timelinePageEntry{
    "timeline", makePage<TimelinePage>,
    [](const Run&, const DeviceView& view) { return view.capture->extent.has_value(); }};

} // namespace npuscope
