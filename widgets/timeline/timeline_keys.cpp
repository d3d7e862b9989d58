#include "timeline/timeline_input.h"

#include "timeline/timeline_tips.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QToolTip>

namespace npuscope {
namespace {

bool glides(int key)
{
    return key == Qt::Key_W || key == Qt::Key_S || key == Qt::Key_A || key == Qt::Key_D ||
           key == Qt::Key_Left || key == Qt::Key_Right;
}

} // namespace

bool TimelineInput::onKeyPress(const QKeyEvent& event)
{
    const bool control = event.modifiers().testFlag(Qt::ControlModifier);
    const bool shift = event.modifiers().testFlag(Qt::ShiftModifier);
    const std::optional<TimeRange> selected = m_view.selectedTime();
    if (control && event.key() == Qt::Key_0) {
        m_view.move([](Viewport& view) { view.show(view.bounds()); }, true);
        return true;
    }
    if (const std::optional<SideEvent> chosen = m_view.selection();
        chosen && event.matches(QKeySequence::Copy)) {
        QApplication::clipboard()->setText(
            TimelineTips::asText(*scene().sides[chosen->side].view, chosen->event));
        return true;
    }
    if (control && event.key() == Qt::Key_F) {
        emit m_view.searchRequested();
        return true;
    }
    if (control || event.modifiers().testFlag(Qt::AltModifier))
        return false;
    if (glides(event.key())) {
        if (event.isAutoRepeat())
            return true;
        if (m_heldKeys.empty())
            m_view.move([](Viewport&) {}, true);
        m_heldKeys += event.key();
        QToolTip::hideText();
        // A tap moves too.
        glide(60);
        m_sinceFrame.start();
        m_frames.start();
        return true;
    }
    switch (event.key()) {
    case Qt::Key_Z:
    case Qt::Key_F:
        if (selected && (event.key() == Qt::Key_F || shift))
            m_view.move([&](Viewport& view) { view.frame(*selected); }, true);
        break;
    case Qt::Key_Backspace: m_view.move(&Viewport::back); break;
    case Qt::Key_Slash: emit m_view.searchRequested(); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: emit m_view.hitRequested(shift ? -1 : 1); break;
    case Qt::Key_Comma: chooseNeighbour(-1); break;
    case Qt::Key_Period: chooseNeighbour(1); break;
    case Qt::Key_Up: chooseAboveOrBelow(-1); break;
    case Qt::Key_Down: chooseAboveOrBelow(1); break;
    case Qt::Key_BracketLeft: followLink(true); break;
    case Qt::Key_BracketRight: followLink(false); break;
    case Qt::Key_Space:
        m_view.select(std::nullopt);
        m_view.setRange(selected.value_or(scene().viewport.range()));
        break;
    case Qt::Key_M:
        if (selected)
            m_view.toggleMark(*selected);
        break;
    case Qt::Key_N: emit m_view.noteRequested(selected.value_or(scene().viewport.range())); break;
    case Qt::Key_Q: emit m_view.detailsToggled(); break;
    case Qt::Key_L: m_view.alignSelections(false); break;
    case Qt::Key_R: m_view.alignSelections(true); break;
    case Qt::Key_Question: TimelineTips::showKeys(&m_view); break;
    case Qt::Key_Escape:
        m_view.select(std::nullopt);
        m_view.setRange(std::nullopt);
        emit m_view.cleared();
        break;
    default: return false;
    }
    return true;
}

void TimelineInput::glide(double milliseconds)
{
    constexpr double msToHalve = 220;
    constexpr double msToCrossView = 800;
    if (m_heldKeys.empty()) {
        m_frames.stop();
        return;
    }
    milliseconds = std::min(milliseconds, 100.0);
    const auto held = [this](int key) { return m_heldKeys.contains(key) ? 1 : 0; };
    const int zoom = held(Qt::Key_S) - held(Qt::Key_W);
    const int pan = held(Qt::Key_D) + held(Qt::Key_Right) - held(Qt::Key_A) - held(Qt::Key_Left);
    const TimeRange shown = scene().viewport.range();
    const TimeRange around = m_view.selectedTime().value_or(shown);
    const Nanos about = m_pointerAt ? scene().timeAt(m_pointerAt->x())
                                    : std::clamp(around.start + around.length() / 2, shown.start, shown.end);
    m_view.move([&](Viewport& view) {
        view.zoom(about, std::exp2(zoom * milliseconds / msToHalve));
        view.pan(pan * milliseconds / msToCrossView);
    });
}

void TimelineInput::choose(std::optional<SideEvent> event)
{
    if (!event)
        return;
    m_view.select(event);
    m_view.revealSelection();
}

void TimelineInput::chooseNeighbour(int offset)
{
    const std::optional<SideEvent> selected = m_view.selection();
    const auto place = selected ? scene().rows.place(selected->side, selected->event) : std::nullopt;
    if (!place)
        chooseAboveOrBelow(1);
    else if (const std::optional<Row> next = place->first->entry->lane->neighbour(selected->event.row, offset))
        choose(SideEvent{selected->side, {selected->event.track, *next}});
}

/// The nearest event in view on the next level that has one; with no selection, on the first.
void TimelineInput::chooseAboveOrBelow(int direction)
{
    using Level = std::pair<const TimelineRow*, int>;
    std::vector<Level> levels;
    for (const TimelineRow& row : scene().rows.all()) {
        if (row.kind != TimelineRow::Kind::Events)
            continue;
        for (int level = 0; level < row.levelCount(); ++level)
            levels.emplace_back(&row, level);
    }
    const std::optional<SideEvent> selected = m_view.selection();
    const std::optional<Level> place =
        selected ? scene().rows.place(selected->side, selected->event) : std::nullopt;
    const TimeRange shown = scene().viewport.range();
    const Nanos time = place ? scene().rangeOf(*selected).start : shown.start + shown.length() / 2;
    const int move = place ? direction : 1;
    const auto first = place ? std::ranges::find(levels, *place) - levels.begin() + move : 0;
    for (auto index = first; index >= 0 && index < std::ssize(levels); index += move) {
        const auto [row, level] = levels[index];
        if (const auto found =
                row->entry->lane->at(level, time + scene().sides[row->side].origin, shown.length() / 2)) {
            choose(SideEvent{row->side, {row->entry->track, *found}});
            return;
        }
    }
}

void TimelineInput::followLink(bool back)
{
    const std::optional<SideEvent> selected = m_view.selection();
    for (const auto& [from, to] : scene().flows) {
        if ((back ? to : from) == selected) {
            choose(back ? from : to);
            return;
        }
    }
}

} // namespace npuscope
