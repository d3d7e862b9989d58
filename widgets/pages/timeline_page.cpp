#include "pages/timeline_page.h"

#include "pages/page_table.h"
#include "present/wording.h"
#include "style/text.h"
#include "timeline/details_panel.h"
#include "timeline/step_strip.h"
#include "timeline/timeline_tips.h"
#include "timeline/timeline_view.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QShortcut>
#include <QSplitter>

namespace npuscope {

TimelinePage::TimelinePage(Focus& focus)
    : Page(focus), m_search(makeField(tr("Search ops and calls  ( / )"), 250)),
      m_hitCount(new ElidedLabel(12, QFont::Normal, "muted")),
      m_grouping(makeCombo(tr("Device lanes"), {tr("Lanes by unit"), tr("Lanes by stream")})),
      m_laneFilter(makeField(tr("Filter lanes"), 150)), m_showHidden(makeLink({})), m_strip(new StepStrip),
      m_timeline(new TimelineView), m_details(new DetailsPanel(focus)), m_splitter(new QSplitter(Qt::Vertical))
{
    auto* lanes = new QFrame;
    lanes->setObjectName("card");
    lanes->setLayout(column({m_strip, {m_timeline, 1}}, 4));
    lanes->layout()->setContentsMargins(6, 6, 3, 6);
    m_splitter->setObjectName("timelineSplitter");
    m_splitter->addWidget(lanes);
    m_splitter->addWidget(m_details);
    m_splitter->setHandleWidth(10);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setStretchFactor(0, 1);
    m_splitter->setSizes({500, 240});
    setContent(column({row({m_search,
                            {m_hitCount, 1},
                            m_showHidden,
                            m_laneFilter,
                            m_grouping,
                            makeLink(tr("Keys"), [this] { TimelineTips::showKeys(this); })}),
                       {m_splitter, 1}}));
    connectTimeline();
    connectControls();
    connect(&focus, &Focus::selectionChanged, this, &TimelinePage::followSelection);
    connect(&focus, &Focus::highlightChanged, this, &TimelinePage::followHighlight);
    connect(&focus, &Focus::revealRequested, this, &TimelinePage::reveal);
}

void TimelinePage::connectTimeline()
{
    connect(m_timeline, &TimelineView::selectionChanged, this, [this] {
        const std::optional<SideEvent> selected = m_timeline->selection();
        focus().select(selected ? std::optional(selected->event) : std::nullopt);
    });
    connect(m_timeline, &TimelineView::rangeChanged, this, [this] {
        const std::optional<TimeRange> range = m_timeline->scene().range;
        focus().setRange(range ? std::optional(range->shifted(origin())) : std::nullopt);
    });
    connect(m_timeline, &TimelineView::viewMoved, this, [this] {
        m_strip->setVisibleRange(m_timeline->scene().visibleOf(0));
        m_details->setVisibleRange(m_timeline->scene().visibleOf(0));
    });
    connect(m_timeline, &TimelineView::rowsChanged, this, [this] {
        const int hidden = m_timeline->scene().rows.hiddenCount();
        m_showHidden->setText(tr("Show %1 hidden").arg(hidden));
        m_showHidden->setVisible(hidden > 0);
    });
    connect(m_timeline, &TimelineView::hitRequested, this, &TimelinePage::goToHit);
    connect(m_timeline, &TimelineView::detailsToggled, this,
            [this] { m_details->setVisible(m_details->isHidden()); });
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
    connect(m_search, &QLineEdit::textChanged, this, &TimelinePage::search);
    connect(m_grouping, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_timeline->changeRows([=](TimelineRows& rows) { rows.byStream = index == 1; });
    });
    connect(m_laneFilter, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_timeline->changeRows([&](TimelineRows& rows) { rows.filter = text; });
    });
    connect(m_showHidden, &QPushButton::clicked, this,
            [this] { m_timeline->changeRows(&TimelineRows::showAll); });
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
    if (view->figures && !view->capture->extent && !requireOps(true))
        return;
    if (!view->capture->extent) {
        explain(tr("Nothing with a time was recorded"),
                tr("The capture has no ops, host calls or steps to draw. The Overview says what is missing."));
        return;
    }
    if (std::exchange(m_shown, view).lock() != view) {
        const QString title = view->figures ? qt(productName(*view->figures->device.device) + " · " +
                                                 placeName(*view->figures->device.device))
                                            : tr("Host steps");
        m_strip->setView(view);
        m_timeline->setSides({{.view = view, .origin = origin(), .title = title}},
                             view->openingRange().shifted(-origin()));
        m_grouping->setEnabled(!view->byUnit.empty());
        if (!m_search->text().isEmpty())
            search();
    }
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
    if (m_shown.lock() != focus().view())
        return;
    const std::optional<TimeRange> range = focus().range();
    m_timeline->setRange(range ? std::optional(range->shifted(-origin())) : std::nullopt);
    m_details->refresh();
}

void TimelinePage::followSelection()
{
    if (m_shown.lock() != focus().view())
        return;
    const std::optional<EventRef> event = focus().selection();
    m_timeline->select(event ? std::optional(SideEvent{0, *event}) : std::nullopt);
    m_details->refresh();
    followHighlight();
}

void TimelinePage::followHighlight()
{
    if (m_shown.lock() != focus().view())
        return;
    const HighlightPtr& highlight = focus().highlight();
    if (m_timeline->scene().sides.front().highlight != highlight)
        m_timeline->setHighlight(0, highlight);
    const QString count = highlight ? countText(std::ssize(highlight->hits)) : QString();
    const std::optional<std::size_t> hit = currentHit();
    m_hitCount->setText(!highlight                ? tr("Click an event or drag a range · W S zoom · A D pan")
                        : highlight->hits.empty() ? tr("No match")
                        : hit                     ? tr("%1 of %2 · Enter for the next, Esc to clear")
                                    .arg(countText(static_cast<std::int64_t>(*hit) + 1), count)
                              : tr("%1 found · Enter goes to them").arg(count));
}

void TimelinePage::reveal()
{
    if (m_shown.lock() != focus().view())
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
    const std::optional<Table> table = m_details->table();
    return table ? std::optional(Export{QStringLiteral("range"), *table}) : std::nullopt;
}

extern const PageEntry timelinePageEntry{"timeline", makePage<TimelinePage>};

} // namespace npuscope
