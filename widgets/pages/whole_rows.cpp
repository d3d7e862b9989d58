#include "pages/whole_rows.h"

#include <QHeaderView>

namespace npuscope {

WholeRows::WholeRows(TableView* table) : m_table(table)
{
    table->setParent(this);
    // The header has its height only once it has titles.
    connect(table->model(), &QAbstractItemModel::modelReset, this, &WholeRows::fitTable, Qt::QueuedConnection);
}

void WholeRows::resizeEvent(QResizeEvent*)
{
    fitTable();
}

void WholeRows::fitTable()
{
    const int around = m_table->horizontalHeader()->sizeHint().height() + 2 * m_table->frameWidth();
    const int rowHeight = m_table->verticalHeader()->defaultSectionSize();
    m_table->resize(width(), height() - std::max(0, height() - around) % rowHeight);
}

} // namespace npuscope
