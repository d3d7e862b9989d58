#pragma once

#include "compare/comparison.h"
#include "style/controls.h"
#include "tables/table_view.h"

namespace npuscope {

/// Both sides of one row of a comparison: their work and rates, and their kernels.
class KernelsPane : public QWidget {
    Q_OBJECT
public:
    KernelsPane();
    void showRow(const QString& title, const OpDifference& row, const Comparison& comparison);

private:
    QLabel* m_title = new ElidedLabel(13, QFont::DemiBold);
    std::array<QLabel*, 2> m_sides;
    TableView* m_table = new TableView(tr("Kernels of both runs"));
};

} // namespace npuscope
