#include "timeline/notes_panel.h"

#include "present/op_tables.h"
#include "style/text.h"

namespace npuscope {

NotesPanel::NotesPanel(Focus& focus, TimelineView& timeline) : m_focus(focus), m_timeline(timeline)
{
    setBody(m_table);
    setTitle(tr("Marks and notes"));
    setHint(tr("click one to go to it"));
    addControl(m_edit);
    addControl(m_remove);
    m_table->setRowsAreLinks();
    connect(&timeline, &TimelineView::marksChanged, this, &NotesPanel::fill);
    connect(&timeline, &TimelineView::noteRequested, this, &NotesPanel::askForNote);
    connect(m_table, &TableView::rowChosen, this, [this] {
        m_edit->setEnabled(true);
        m_remove->setEnabled(true);
    });
    connect(m_table, &TableView::rowActivated, this, [this](std::size_t line) {
        const TimeRange range = m_timeline.scene().marks.at(line).range;
        m_timeline.move([&](Viewport& view) { view.frame(range, 0.5); }, true);
    });
}

void NotesPanel::fill()
{
    const TimelineScene& scene = m_timeline.scene();
    const TimelineSide& side = scene.sides.front();
    m_table->setTable(markTable(*side.view, shifted(scene.marks, side.origin)));
    m_edit->setEnabled(false);
    m_remove->setEnabled(false);
    setMessage(scene.marks.empty() ? tr("Nothing is marked yet") : QString(),
               tr("Click an event or drag a range. Then press N to write a note on it, or M to mark it."));
}

void NotesPanel::askForNote(TimeRange range)
{
    const std::vector<TimeMark>& marks = m_timeline.scene().marks;
    QLineEdit* field = makeField(tr("Note"), 460);
    if (const auto mark = std::ranges::find(marks, range, &TimeMark::range); mark != marks.end())
        field->setText(qt(mark->note));
    QDialog* dialog = makeDialog(window(), tr("Note on these %1").arg(durationText(range.length())),
                                 column({field}), QDialogButtonBox::Ok | QDialogButtonBox::Cancel, {496, 100});
    // Another run or rank may come into view while the user writes, so the note goes to the run itself.
    const TimelineSide& side = m_timeline.scene().sides.front();
    connect(dialog, &QDialog::accepted, this,
            [this, field, run = m_focus.run()->id, extent = side.view->extent(),
             marked = range.shifted(side.origin)] {
                KeptTimeline kept = m_focus.timelines().onClock(run, extent);
                std::erase_if(kept.marks, [&](const TimeMark& mark) { return mark.range == marked; });
                kept.marks.push_back({marked, field->text().trimmed().toStdString()});
                m_focus.timelines().set(run, kept);
                emit noteWritten();
            });
    dialog->open();
}

void NotesPanel::removeChosen()
{
    std::vector<TimeMark> marks = m_timeline.scene().marks;
    marks.erase(marks.begin() + static_cast<std::ptrdiff_t>(*m_table->currentRow()));
    m_timeline.setMarks(std::move(marks));
}

} // namespace npuscope
