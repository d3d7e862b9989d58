#pragma once

#include "cluster/cluster.h"
#include "present/cluster_tables.h"
#include "state/focus.h"
#include "style/controls.h"
#include "style/kept_choices.h"
#include "tables/table_view.h"

namespace npuscope {

/// The collectives of the rank in focus, and the tables of the whole job, a tab each.
class ClusterTablesCard : public Card {
    Q_OBJECT

public:
    explicit ClusterTablesCard(Focus& focus);

    /// `calls` are those of the rank in focus. A null cluster empties it.
    void setContent(ClusterPtr cluster, CollectiveTimes calls);
    /// The name of the table on show, and its rows as sorted.
    std::pair<QString, Table> shown() const;

private:
    void fill();
    void fillCalls();
    void openRow(std::size_t row);
    /// Returns nothing on the tab of single calls.
    std::optional<ClusterTable> chosenTable() const;

    Focus& m_focus;
    TableView* m_table = new TableView(tr("Collectives"));
    QTabBar* m_tabs = keptAs("table", makeSmallTabs({tr("Calls")}));
    ClusterPtr m_cluster;
    CollectiveTimes m_calls;
};

} // namespace npuscope
