#pragma once

#include "state/focus.h"
#include "style/controls.h"
#include "tables/table_view.h"
#include "timeline/timeline_view.h"

namespace npuscope {

/// Lists the marks of a timeline, and lets the user write their notes.
class NotesPanel : public Card {
    Q_OBJECT

public:
    NotesPanel(Focus& focus, TimelineView& timeline);

    Table shownTable() const { return m_table->shownTable(); }

signals:
    void noteWritten();

private:
    void fill();
    void askForNote(TimeRange range);
    void removeChosen();
    TimeRange chosenRange() const { return m_timeline.scene().marks.at(*m_table->currentRow()).range; }

    Focus& m_focus;
    TimelineView& m_timeline;
    TableView* m_table = new TableView(tr("Notes"));
    QPushButton* m_edit = makeSmallButton(tr("Edit…"), [this] { askForNote(chosenRange()); });
    QPushButton* m_remove = makeSmallButton(tr("Remove"), [this] { removeChosen(); });
};

} // namespace npuscope
