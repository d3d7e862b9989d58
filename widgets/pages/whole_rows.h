#pragma once

#include "tables/table_view.h"

namespace npuscope {

/// Holds a table, and gives it only as much of its own height as whole rows fill.
class WholeRows : public QWidget {
public:
    explicit WholeRows(TableView* table);

    QSize minimumSizeHint() const override { return {0, m_table->minimumHeight()}; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitTable();

    TableView* m_table;
};

} // namespace npuscope
