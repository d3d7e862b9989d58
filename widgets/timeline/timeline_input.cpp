#include "timeline/timeline_input.h"

#include "style/text.h"
#include "timeline/timeline_tips.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

namespace npuscope {

TimelineInput::TimelineInput(TimelineView& view) : QObject(&view), m_view(view)
{
    view.installEventFilter(this);
    view.viewport()->installEventFilter(this);
    m_frames.setTimerType(Qt::PreciseTimer);
    m_frames.setInterval(16);
    connect(&m_frames, &QTimer::timeout, this, [this] { glide(static_cast<double>(m_sinceFrame.restart())); });
}

bool TimelineInput::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != parent())
        return onViewportEvent(*event);
    switch (event->type()) {
    case QEvent::KeyPress: return !scene().sides.empty() && onKeyPress(*static_cast<QKeyEvent*>(event));
    case QEvent::KeyRelease:
        if (const auto* key = static_cast<QKeyEvent*>(event); !key->isAutoRepeat())
            m_heldKeys.remove(key->key());
        return false;
    case QEvent::FocusOut: m_heldKeys.clear(); return false;
    case QEvent::ContextMenu: {
        const std::optional<SideEvent> selected = m_view.selection();
        const auto place = selected ? scene().rows.place(selected->side, selected->event) : std::nullopt;
        showMenu(place ? place->first : nullptr, selected, static_cast<QContextMenuEvent*>(event)->globalPos());
        return true;
    }
    default: return false;
    }
}

bool TimelineInput::onViewportEvent(QEvent& event)
{
    switch (event.type()) {
    case QEvent::MouseButtonPress:
        if (const auto& press = static_cast<QMouseEvent&>(event); press.button() == Qt::LeftButton) {
            m_drag = Drag::Undecided;
            m_pressedAt = press.position();
            m_pressedTime = scene().timeAt(m_pressedAt.x());
        }
        return true;
    case QEvent::MouseButtonDblClick:
        if (const auto time = m_view.selectedTime();
            time && static_cast<QMouseEvent&>(event).position().x() >= scene().titleWidth())
            m_view.move([&](Viewport& view) { view.frame(*time); }, true);
        else
            onClick(static_cast<QMouseEvent&>(event).position());
        return true;
    case QEvent::MouseMove: onMouseMove(static_cast<QMouseEvent&>(event)); return true;
    case QEvent::MouseButtonRelease: onMouseRelease(static_cast<QMouseEvent&>(event)); return true;
    case QEvent::Wheel: return onWheel(static_cast<QWheelEvent&>(event));
    case QEvent::NativeGesture:
        if (const auto& pinch = static_cast<QNativeGestureEvent&>(event);
            pinch.gestureType() == Qt::ZoomNativeGesture) {
            m_pointerAt = pinch.position();
            zoomAtPointer(1 / std::max(0.1, 1 + pinch.value()));
        }
        return true;
    case QEvent::ContextMenu: {
        const auto& request = static_cast<QContextMenuEvent&>(event);
        showMenu(scene().rowAt(request.y()), scene().eventAt(request.pos()), request.globalPos());
        return true;
    }
    case QEvent::Leave:
        m_pointerAt.reset();
        m_view.setPointer({});
        return false;
    default: return false;
    }
}

void TimelineInput::onMouseMove(const QMouseEvent& event)
{
    const QPointF before = m_pointerAt.value_or(m_pressedAt);
    m_pointerAt = event.position();
    if (m_drag == Drag::Undecided && (event.position() - m_pressedAt).manhattanLength() > 4 &&
        m_pressedAt.x() >= scene().titleWidth()) {
        const Qt::KeyboardModifiers keys = event.modifiers();
        if (keys.testFlag(Qt::AltModifier))
            m_drag = Drag::Zoom;
        else if (keys.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier))
            m_drag = Drag::Pan;
        else
            m_drag = Drag::Range;
        if (m_drag == Drag::Range) {
            const TimelineRow* row = scene().rowAt(static_cast<int>(m_pressedAt.y()));
            const std::optional<std::uint32_t> track = row && row->entry ? row->entry->track : std::nullopt;
            emit m_view.rangeStarted(track && !scene().sides[row->side].view->capture->tracks[*track].device);
        } else {
            m_view.move([](Viewport&) {}, true);
        }
        QToolTip::hideText();
    }
    const Nanos time = scene().timeAt(event.position().x());
    const TimeRange dragged{std::min(time, m_pressedTime), std::max(time, m_pressedTime)};
    switch (m_drag) {
    case Drag::Range:
        // The panel below would go on describing the event.
        m_view.select(std::nullopt);
        m_view.setRange(dragged.length() > 0 ? std::optional(dragged) : std::nullopt);
        break;
    case Drag::Zoom: m_view.setPointer({.zoomBand = dragged}); break;
    case Drag::Pan:
        m_view.move([&](Viewport& view) { view.show(view.range().shifted(m_pressedTime - time)); });
        m_view.verticalScrollBar()->setValue(scene().scroll + qRound(before.y() - event.position().y()));
        break;
    case Drag::None:
        m_view.setPointer({.hovered = scene().eventAt(event.position())});
        QToolTip::showText(event.globalPosition().toPoint(), TimelineTips::at(scene(), event.position()),
                           m_view.viewport());
        break;
    case Drag::Undecided: break;
    }
}

void TimelineInput::onMouseRelease(const QMouseEvent& event)
{
    if (event.button() != Qt::LeftButton)
        return;
    const Drag drag = std::exchange(m_drag, Drag::None);
    if (drag == Drag::Undecided)
        onClick(m_pressedAt);
    if (drag != Drag::Zoom)
        return;
    const Nanos time = scene().timeAt(event.position().x());
    m_view.setPointer({});
    m_view.move(
        [&](Viewport& view) { view.show({std::min(time, m_pressedTime), std::max(time, m_pressedTime)}); });
}

void TimelineInput::onClick(QPointF point)
{
    if (const TimeMark* mark = scene().markAt(point)) {
        const TimeRange marked = mark->range;
        m_view.select(std::nullopt);
        m_view.setRange(marked);
        return;
    }
    const TimelineRow* row = scene().rowAt(static_cast<int>(point.y()));
    if (row && (row->kind == TimelineRow::Kind::Group || point.x() < scene().titleWidth())) {
        if (row->foldable)
            m_view.changeRows([&](TimelineRows& rows) { rows.toggleFold(*row); });
        return;
    }
    const std::optional<SideEvent> event = scene().eventAt(point);
    const std::optional<std::size_t> step = scene().stepAt(point);
    const std::optional<BandsInBox> bands = row ? scene().bandsOf(*row) : std::nullopt;
    const std::optional<Row> band = bands ? bands->bandAt(point.x()) : std::nullopt;
    const std::optional<TimeRange> gap = event ? std::nullopt : scene().gapAt(point);
    m_view.select(event);
    // A second click on a gap ends it, as a click on any other empty place ends a range.
    if (gap && row->side == 0 && scene().range != gap->shifted(-scene().sides[0].origin)) {
        m_view.setRange(std::nullopt);
        emit m_view.gapChosen(*gap);
    } else if (band)
        m_view.setRange(bands->wholeRangeOf(*band).shifted(-scene().sides[row->side].origin));
    else if (step)
        m_view.setRange(
            scene().sides[row->side].view->steps()[*step].range().shifted(-scene().sides[row->side].origin));
    else if (!event)
        m_view.setRange(std::nullopt);
}

void TimelineInput::zoomAtPointer(double factor)
{
    constexpr int pauseMs = 600;
    const bool startsGesture = !m_sinceGesture.isValid() || m_sinceGesture.elapsed() > pauseMs;
    m_sinceGesture.start();
    const Nanos about = scene().timeAt(m_pointerAt->x());
    m_view.move([&](Viewport& view) { view.zoom(about, factor); }, startsGesture);
}

bool TimelineInput::onWheel(const QWheelEvent& event)
{
    const QPointF notches = QPointF(event.angleDelta()) / 120;
    m_pointerAt = event.position();
    QToolTip::hideText();
    if (event.modifiers().testFlag(Qt::ControlModifier))
        zoomAtPointer(std::pow(0.75, notches.y()));
    else if (event.modifiers().testFlag(Qt::ShiftModifier) || std::abs(notches.x()) > std::abs(notches.y()))
        m_view.move([&](Viewport& view) { view.pan(-(notches.x() + notches.y()) / 10); });
    else
        return false;
    return true;
}

void TimelineInput::showMenu(const TimelineRow* row, std::optional<SideEvent> event, QPoint globalPoint)
{
    auto* menu = new QMenu(&m_view);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto add = [&](const QString& title, const std::function<void(TimelineRows&)>& change) {
        return menu->addAction(title, this, [this, change] { m_view.changeRows(change); });
    };
    if (event) {
        const ViewPtr view = scene().sides[event->side].view;
        menu->addAction(tr("Copy name"), this,
                        [=] { QApplication::clipboard()->setText(qt(view->nameOf(event->event))); });
        menu->addAction(tr("Copy details"), this,
                        [=] { QApplication::clipboard()->setText(TimelineTips::asText(*view, event->event)); });
        if (event->side == 0 && m_view.findsLikes())
            menu->addAction(tr("All like this"), this,
                            [this, event] { emit m_view.likeRequested(event->event); });
        menu->addSeparator();
    }
    if (const std::optional<TimeRange> time = event ? scene().rangeOf(*event) : m_view.selectedTime();
        time && m_view.takesNotes()) {
        menu->addAction(tr("Write a note…"), this, [this, time] { emit m_view.noteRequested(*time); });
        menu->addSeparator();
    }
    if (row) {
        const bool isGroup = row->kind == TimelineRow::Kind::Group;
        if (!isGroup)
            add(row->pinned ? tr("Unpin") : tr("Pin to the top"),
                [lane = *row](TimelineRows& rows) { rows.togglePin(lane); });
        if (row->foldable)
            add(row->folded ? tr("Unfold") : tr("Fold"),
                [lane = *row](TimelineRows& rows) { rows.toggleFold(lane); });
        add(isGroup ? tr("Hide group") : tr("Hide lane"),
            [lane = *row](TimelineRows& rows) { rows.hide(lane); });
    }
    add(tr("Show hidden lanes"), &TimelineRows::showAll)->setEnabled(scene().rows.hiddenCount() > 0);
    menu->popup(globalPoint);
}

} // namespace npuscope
