#include "timeline/notes_panel.h"

#include "present/op_tables.h"
#include "style/text.h"

namespace npuscope {

NotesPanel::NotesPanel(TimelineView& timeline) : m_timeline(timeline)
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
    // Another run may come into view while the user writes.
    connect(dialog, &QDialog::accepted, this,
            [=, this, view = std::weak_ptr(m_timeline.scene().sides.front().view)] {
                if (view.lock() != m_timeline.scene().sides.front().view)
                    return;
                setMark(range, field->text().trimmed());
                emit noteWritten();
            });
    dialog->open();
}

void NotesPanel::setMark(TimeRange range, const std::optional<QString>& note)
{
    std::vector<TimeMark> marks = m_timeline.scene().marks;
    std::erase_if(marks, [&](const TimeMark& mark) { return mark.range == range; });
    if (note)
        marks.push_back({range, note->toStdString()});
    m_timeline.setMarks(std::move(marks));
}

} // namespace npuscope
