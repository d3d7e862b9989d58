#include "timeline/timeline_view.h"

#include "style/theme.h"
#include "timeline/links.h"
#include "timeline/timeline_input.h"

#include <QEvent>
#include <QMetaMethod>
#include <QPainter>
#include <QScrollBar>

namespace npuscope {

TimelineView::TimelineView()
{
    setAccessibleName(tr("Timeline"));
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setMinimumHeight(110);
    verticalScrollBar()->setSingleStep(20);
    viewport()->setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { m_keptInSight.reset(); });
    new TimelineInput(*this);
}

TimeRange TimelineView::boundsOfSides() const
{
    TimeRange bounds;
    for (const TimelineSide& side : m_scene.sides)
        bounds = bounds.hull(side.view->extent().shifted(-side.origin));
    return bounds;
}

void TimelineView::followSides()
{
    m_pointer = {};
    m_activeSide = 0;
    m_keptInSight.reset();
    m_painter.forgetLabels();
    changeRows([](TimelineRows&) {});
}

void TimelineView::setSides(std::vector<TimelineSide> sides, TimeRange opening)
{
    m_scene.sides = std::move(sides);
    m_scene.range.reset();
    m_scene.marks.clear();
    m_scene.flows.clear();
    followSides();
    verticalScrollBar()->setValue(0);
    move([&](Viewport& view) { view.reset(boundsOfSides().hull(opening), opening); });
}

void TimelineView::setFurtherSides(const std::vector<TimelineSide>& sides)
{
    if (m_activeSide != 0)
        select(std::nullopt);
    m_scene.sides.resize(1);
    m_scene.sides.insert(m_scene.sides.end(), sides.begin(), sides.end());
    followSides();
    move([&](Viewport& view) {
        const TimeRange shown = view.range();
        view.reset(boundsOfSides(), shown);
        view.show(shown);
    });
}

void TimelineView::setShades(std::size_t side, ShadesPtr shades)
{
    m_scene.sides[side].shades = std::move(shades);
    invalidate();
}

bool TimelineView::findsLikes() const
{
    return isSignalConnected(QMetaMethod::fromSignal(&TimelineView::likeRequested));
}

bool TimelineView::takesNotes() const
{
    return isSignalConnected(QMetaMethod::fromSignal(&TimelineView::noteRequested));
}

void TimelineView::setHighlight(std::size_t side, HighlightPtr highlight)
{
    m_scene.sides[side].highlight = std::move(highlight);
    invalidate();
}

void TimelineView::setPath(std::shared_ptr<const LitPath> path)
{
    m_scene.path = std::move(path);
    viewport()->update();
}

void TimelineView::setPointer(const PointerState& pointer)
{
    m_pointer = pointer;
    viewport()->update();
}

void TimelineView::changeRows(const std::function<void(TimelineRows&)>& change)
{
    change(m_scene.rows);
    layOutRows();
    invalidate();
    emit rowsChanged();
}

void TimelineView::move(const std::function<void(Viewport&)>& change, bool isJump)
{
    if (isJump)
        m_scene.viewport.remember();
    change(m_scene.viewport);
    m_pointer.hovered.reset();
    invalidate();
    emit viewMoved();
}

std::optional<SideEvent> TimelineView::selection() const
{
    if (m_scene.sides.empty() || !m_scene.sides[m_activeSide].selection)
        return std::nullopt;
    return SideEvent{m_activeSide, *m_scene.sides[m_activeSide].selection};
}

void TimelineView::select(std::optional<SideEvent> event)
{
    if (event == selection())
        return;
    if (event) {
        m_activeSide = event->side;
        m_scene.sides[m_activeSide].selection = event->event;
    } else {
        for (TimelineSide& side : m_scene.sides)
            side.selection.reset();
    }
    findFlows();
    viewport()->update();
    emit selectionChanged();
}

void TimelineView::findFlows()
{
    constexpr std::size_t mostFlows = 60;
    m_scene.flows.clear();
    const std::optional<SideEvent> selected = selection();
    if (!selected)
        return;
    const DeviceView& view = *m_scene.sides[selected->side].view;
    if (const std::optional<EventRef> source = sourceOf(view, selected->event))
        m_scene.flows.emplace_back(SideEvent{selected->side, *source}, *selected);
    for (const EventRef target : targetsOf(view, selected->event, mostFlows))
        m_scene.flows.emplace_back(*selected, SideEvent{selected->side, target});
}

void TimelineView::setRange(std::optional<TimeRange> range)
{
    if (std::exchange(m_scene.range, range) == range)
        return;
    viewport()->update();
    emit rangeChanged();
}

std::optional<TimeRange> TimelineView::selectedTime() const
{
    return selection() ? m_scene.rangeOf(*selection()) : m_scene.range;
}

void TimelineView::revealSelection()
{
    const std::optional<SideEvent> selected = selection();
    if (!selected)
        return;
    if (!m_scene.boxOf(*selected))
        changeRows([&](TimelineRows& rows) {
            rows.uncover(m_scene.sides[selected->side], selected->side, selected->event);
        });
    const TimeRange event = m_scene.rangeOf(*selected);
    const TimeRange shown = m_scene.viewport.range();
    if ((event.length() > 0 && event.length() < shown.length() / 200) || event.length() > shown.length() * 4)
        move([&](Viewport& view) { view.frame(event, 2.5); }, true);
    else if (!shown.contains(event.start) || (event.end > shown.end && event.length() < shown.length()))
        move(
            [&](Viewport& view) {
                view.show(shown.shifted(event.start - shown.start -
                                        std::max<Nanos>(0, shown.length() - event.length()) / 2));
            },
            true);

    scrollTo(*selected);
}

void TimelineView::scrollTo(SideEvent event)
{
    m_keptInSight = event;
    if (const auto place = m_scene.rows.place(event.side, event.event);
        place && place->first->y >= m_scene.fixedHeight()) {
        const QRect box = m_scene.boxOf(event)->toRect().adjusted(0, -24, 0, 24);
        const int top = TimelineScene::rulerHeight + m_scene.fixedHeight();
        verticalScrollBar()->setValue(m_scene.scroll + std::min(0, box.top() - top) +
                                      std::max(0, box.bottom() - m_scene.size.height()));
    }
}

void TimelineView::setMarks(std::vector<TimeMark> marks)
{
    std::ranges::stable_sort(marks, {}, [](const TimeMark& mark) { return mark.range.start; });
    m_scene.marks = std::move(marks);
    viewport()->update();
    emit marksChanged();
}

void TimelineView::toggleMark(TimeRange range)
{
    std::vector<TimeMark> marks = m_scene.marks;
    const auto found = std::ranges::find(marks, range, &TimeMark::range);
    if (found == marks.end()) {
        marks.push_back({range});
    } else if (found->note.empty()) {
        marks.erase(found);
    } else {
        emit noteRequested(range);
        return;
    }
    setMarks(std::move(marks));
}

void TimelineView::restore(const KeptTimeline& kept)
{
    if (kept.visible)
        move([&](Viewport& view) { view.show(*kept.visible); });
    setMarks(kept.marks);
}

void TimelineView::setCoveredHeight(int height)
{
    m_coveredHeight = height;
    layOutRows();
    invalidate();
}

void TimelineView::alignSelections(bool atEnds)
{
    std::vector<TimelineSide>& sides = m_scene.sides;
    if (sides.size() != 2 || !sides[0].selection || !sides[1].selection)
        return;
    const TimeRange first = m_scene.rangeOf({0, *sides[0].selection});
    const TimeRange second = m_scene.rangeOf({1, *sides[1].selection});
    sides[1].origin += atEnds ? second.end - first.end : second.start - first.start;
    move([&](Viewport& view) {
        view.reset(boundsOfSides(), view.range());
        view.frame(first.hull(m_scene.rangeOf({1, *sides[1].selection})), 1.5);
    });
}

void TimelineView::invalidate()
{
    m_lanes = nullptr;
    viewport()->update();
}

void TimelineView::layOutRows()
{
    m_scene.size = viewport()->size();
    m_scene.rows.build(m_scene.sides, m_scene.size.height() + m_coveredHeight - TimelineScene::rulerHeight);
    verticalScrollBar()->setRange(
        0, std::max(0, TimelineScene::rulerHeight + m_scene.rows.height() - m_scene.size.height()));
    verticalScrollBar()->setEnabled(verticalScrollBar()->maximum() > 0);
    verticalScrollBar()->setPageStep(m_scene.size.height());
}

void TimelineView::paintEvent(QPaintEvent*)
{
    if (!m_lanes || m_lanes->devicePixelRatio() != devicePixelRatioF()) {
        m_lanes = &m_painter.paint(m_scene, devicePixelRatioF());
        if (m_painter.hasDeferredLabels())
            m_atRest.start(2 * LabelCache::movingMillis, this);
    }
    QPainter painter(viewport());
    painter.drawImage(0, 0, *m_lanes);
    if (m_scene.rows.all().empty()) {
        painter.setPen(theme().muted);
        painter.drawText(viewport()->rect(), Qt::AlignCenter,
                         tr("No lane to show. Clear the lane filter, or show the hidden lanes."));
    }
    paintOverlay(painter, m_scene, m_pointer);
}

void TimelineView::timerEvent(QTimerEvent* event)
{
    if (event->timerId() != m_atRest.timerId()) {
        QAbstractScrollArea::timerEvent(event);
        return;
    }
    m_atRest.stop();
    invalidate();
}

void TimelineView::resizeEvent(QResizeEvent*)
{
    layOutRows();
    if (m_keptInSight) {
        verticalScrollBar()->setValue(0);
        scrollTo(*m_keptInSight);
    }
    invalidate();
}

void TimelineView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        invalidate();
    QAbstractScrollArea::changeEvent(event);
}

void TimelineView::scrollContentsBy(int, int)
{
    m_scene.scroll = verticalScrollBar()->value();
    invalidate();
}

} // namespace npuscope
