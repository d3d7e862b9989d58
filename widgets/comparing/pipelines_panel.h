#pragma once

#include "charts/bar_list.h"
#include "compare/op_differences.h"
#include "style/controls.h"
#include "tables/table_view.h"

namespace npuscope {

/// The pipelines of one op on both sides, as a table and as bars on one scale.
class PipelinesPanel : public QWidget {
    Q_OBJECT

public:
    PipelinesPanel();

    /// Both sides of the row have pipeline counters.
    void setRow(const QString& title, const OpDifference& row);

private:
    QLabel* m_title = new ElidedLabel(13, QFont::DemiBold);
    TableView* m_table = new TableView(tr("Pipelines of both runs"));
    BarList* m_bars = new BarList(tr("Pipelines as bars"), 22);
};

} // namespace npuscope
