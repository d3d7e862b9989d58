#pragma once

#include "state/focus.h"
#include "style/controls.h"
#include "tables/table_view.h"

namespace npuscope {

/// What stands out in the timeline, as a table.
class HitList : public Card {
    Q_OBJECT
public:
    explicit HitList(Focus& focus);
    Table shownTable() const { return m_table->shownTable(); }

signals:
    void eventChosen(npuscope::EventRef event);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void fill();

    Focus& m_focus;
    TableView* m_table = new TableView(tr("Search results"));
    /// The hit of each row.
    std::vector<Highlight::Hit> m_hits;
};

} // namespace npuscope
