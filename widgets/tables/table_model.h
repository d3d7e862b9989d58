#pragma once

#include "present/table.h"

#include <QAbstractTableModel>

namespace npuscope {

/// A `Table` for Qt's views. Sorting changes only the order in which its rows are shown.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Stays sorted by the same column if the new table has it.
    void setTable(Table table);
    const Table& table() const { return m_table; }
    /// The rows are in the order shown.
    Table shownTable() const;
    std::size_t sourceRow(int shownRow) const { return m_order[shownRow]; }
    int shownRow(std::size_t sourceRow) const;
    const std::vector<std::size_t>& order() const { return m_order; }
    const Cell& cell(const QModelIndex& index) const
    {
        return m_table.rows[m_order[index.row()]][index.column()];
    }
    /// The largest size of a change in the column, to scale its bars by.
    double largestChange(int column) const { return m_largest[column]; }
    /// The first click puts the largest figures first, or text in alphabetical order; the next reverses it.
    void toggleSort(int column);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void reorder();

    Table m_table;
    /// A copy of the table with short names in place of signatures, if it may have any.
    std::optional<Table> m_shortened;
    std::vector<std::size_t> m_order;
    std::vector<double> m_largest;
    std::string m_sortKey;
    bool m_descending = false;
};

} // namespace npuscope
