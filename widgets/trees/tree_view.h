#pragma once

#include "layers/call_tree.h"
#include "present/table.h"

#include <QAbstractItemModel>
#include <QTreeView>

namespace npuscope {

/// A `CallTree` with its table, for Qt's views. The id of an index is its node.
class CallTreeModel : public QAbstractItemModel {
    Q_OBJECT
public:
    using QAbstractItemModel::QAbstractItemModel;

    /// `table` has a row for each node but the root.
    void setTree(std::shared_ptr<const CallTree> tree, Table table);
    const Table& table() const { return m_table; }
    const Cell& cell(const QModelIndex& index) const
    {
        return m_table.rows[index.internalId() - 1][index.column()];
    }
    QModelIndex indexOf(std::size_t node) const
    {
        return node == 0 ? QModelIndex() : createIndex(m_rowOf[node], 0, node);
    }

    QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent) const override;
    int columnCount(const QModelIndex&) const override { return static_cast<int>(m_table.columns.size()); }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const CallTree> m_tree;
    Table m_table;
    std::vector<std::vector<std::size_t>> m_children;
    /// Each node's place among its parent's children.
    std::vector<int> m_rowOf;
};

/// Shows a `CallTreeModel`, opened along its largest branches.
class CallTreeView : public QTreeView {
    Q_OBJECT
public:
    CallTreeView();

    void setTree(const std::shared_ptr<const CallTree>& tree, Table table);
    void setCurrentNode(std::size_t node);

signals:
    void nodeChosen(std::size_t node);
    /// The user pressed Enter on the node, or double-clicked it.
    void nodeActivated(std::size_t node);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    /// A row that would be cut in half is left out.
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                 const QModelIndex& index) const override;

private:
    void fitColumns();

    CallTreeModel m_model;
};

} // namespace npuscope
