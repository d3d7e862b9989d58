#pragma once

#include "compare/comparison.h"
#include "style/controls.h"

namespace npuscope {

class TableView;

/// Both sides of one row of a comparison: their work and rates, and their kernels.
class KernelsPane : public QWidget {
    Q_OBJECT
public:
    KernelsPane();
    void showRow(const QString& title, const OpDifference& row, const Comparison& comparison);

private:
    QLabel* m_title;
    std::array<QLabel*, 2> m_sides;
    TableView* m_table;
};

} // namespace npuscope
