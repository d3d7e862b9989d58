#include "trees/tree_view.h"

#include "present/quantities.h"
#include "style/cell_bar.h"
#include "style/text.h"
#include "style/theme.h"

#include <QHeaderView>
#include <QItemSelection>
#include <QItemSelectionModel>
#include <QPainter>
#include <QShortcut>
#include <QStyle>
#include <QStyleOptionViewItem>
#include <QStyledItemDelegate>
#include <cassert>

namespace npuscope {

namespace {

class TreeCellPainter : public QStyledItemDelegate {
public:
    TreeCellPainter(const CallTreeModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(model)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {80, 25}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Cell& cell = m_model.cell(index);
        const QRect text = option.rect.adjusted(index.column() == 0 ? 2 : 8, 0, -8, 0);
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, theme().selected);
        painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), theme().grid);
        if (const auto* share = std::get_if<double>(&cell))
            drawCellBar(*painter, option.rect, *share, theme().accent);
        painter->setPen(cell == Cell() ? theme().muted : theme().text);
        if (const auto* change = std::get_if<std::int64_t>(&cell);
            change && *change != 0 && m_model.table().columns[index.column()].quantity == Quantity::TimeChange)
            painter->setPen(
                theme().of(colourOfChange(*change, m_model.table().columns[index.column()].judgesChange)));
        painter->setFont(option.font);
        painter->drawText(text, index.data(Qt::TextAlignmentRole).toInt(),
                          elidedName(option.fontMetrics, index.data().toString(), text.width() + 1));
        painter->restore();
    }

private:
    const CallTreeModel& m_model;
};

int leastWidthOf(Quantity quantity)
{
    switch (quantity) {
    case Quantity::Share: return cellBarWidth + 16;
    case Quantity::Text: return 110;
    default: return 84;
    }
}

} // namespace

void CallTreeModel::setTree(std::shared_ptr<const CallTree> tree, Table table)
{
    assert(!tree || table.rows.size() + 1 == tree->nodes.size());
    beginResetModel();
    m_tree = std::move(tree);
    m_table = std::move(table);
    m_children.assign(m_tree ? m_tree->nodes.size() : 0, {});
    m_rowOf.assign(m_children.size(), 0);
    for (std::size_t node = 1; node < m_children.size(); ++node) {
        std::vector<std::size_t>& siblings = m_children[m_tree->nodes[node].parent];
        m_rowOf[node] = static_cast<int>(siblings.size());
        siblings.push_back(node);
    }
    endResetModel();
}

QModelIndex CallTreeModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, m_children[parent.internalId()][row])
                                         : QModelIndex();
}

QModelIndex CallTreeModel::parent(const QModelIndex& child) const
{
    return child.isValid() ? indexOf(m_tree->nodes[child.internalId()].parent) : QModelIndex();
}

int CallTreeModel::rowCount(const QModelIndex& parent) const
{
    return m_children.empty() || parent.column() > 0 ? 0
                                                     : static_cast<int>(m_children[parent.internalId()].size());
}

QVariant CallTreeModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const TableColumn& column = m_table.columns[index.column()];
    const auto* time = column.quantity == Quantity::Time ? std::get_if<std::int64_t>(&cell(index)) : nullptr;
    switch (role) {
    case Qt::DisplayRole: return qt(displayText(cell(index), column.quantity, windowTranslator()));
    case Qt::TextAlignmentRole: return alignmentOf(column);
    case Qt::ToolTipRole:
        return toolTipText(qt(time ? formatExactDuration(*time)
                                   : displayText(cell(index), column.quantity, windowTranslator())));
    default: return {};
    }
}

QVariant CallTreeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount({}))
        return {};
    if (role == Qt::DisplayRole)
        return qt(m_table.columns[section].title);
    return role == Qt::TextAlignmentRole ? alignmentOf(m_table.columns[section]) : QVariant();
}

CallTreeView::CallTreeView()
{
    setAccessibleName(tr("Tree"));
    setModel(&m_model);
    setItemDelegate(new TreeCellPainter(m_model, this));
    setUniformRowHeights(true);
    setIndentation(16);
    setExpandsOnDoubleClick(false);
    setMinimumHeight(90);
    header()->setFont(uiFont(12, QFont::Medium));
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (!chosen.isEmpty())
                    emit nodeChosen(chosen.indexes().front().internalId());
            });
    connect(this, &QTreeView::doubleClicked, this,
            [this](const QModelIndex& index) { emit nodeActivated(index.internalId()); });
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter})
        new QShortcut(
            key, this,
            [this] {
                if (currentIndex().isValid())
                    emit nodeActivated(currentIndex().internalId());
            },
            Qt::WidgetShortcut);
}

void CallTreeView::setTree(const std::shared_ptr<const CallTree>& tree, Table table)
{
    m_model.setTree(tree, std::move(table));
    if (!tree)
        return;
    fitColumns();

    const Nanos whole = tree->nodes.front().time - tree->timeOf(Unplaced::Collective);
    for (std::size_t node = 1; node < tree->nodes.size() && !tree->query.isBottomUp; ++node) {
        // Every large node opens, and so does the first child of an open node, which is its largest.
        const TreeNode& each = tree->nodes[node];
        if (each.time * 10 >= whole ||
            (each.parent == node - 1 && (each.parent == 0 || isExpanded(m_model.indexOf(each.parent)))))
            expand(m_model.indexOf(node));
    }
}

void CallTreeView::fitColumns()
{
    // Beyond this, the figures share the room, so that they do not end up far from their names.
    constexpr int widestName = 620;
    const std::vector<TableColumn>& columns = m_model.table().columns;
    if (columns.size() < 2 || header()->count() != std::ssize(columns))
        return;
    const QFontMetrics titles(uiFont(12, QFont::Medium));
    const auto widthOf = [&](const TableColumn& kind) {
        return std::max(leastWidthOf(kind.quantity), titles.horizontalAdvance(qt(kind.title)) + 24);
    };
    int spare = viewport()->width() - widestName;
    for (const TableColumn& kind : std::span(columns).subspan(1))
        spare -= widthOf(kind);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (int column = 1; column < header()->count(); ++column) {
        header()->setSectionResizeMode(column, QHeaderView::Fixed);
        setColumnWidth(column, widthOf(columns[column]) + std::max(0, spare) / (header()->count() - 1));
    }
}

void CallTreeView::resizeEvent(QResizeEvent* event)
{
    QTreeView::resizeEvent(event);
    fitColumns();
    viewport()->update();
}

void CallTreeView::scrollContentsBy(int dx, int dy)
{
    QTreeView::scrollContentsBy(dx, dy);
    viewport()->update();
}

void CallTreeView::drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                           const QModelIndex& index) const
{
    if (option.rect.bottom() <= viewport()->height())
        QTreeView::drawRow(painter, option, index);
}

void CallTreeView::setCurrentNode(std::size_t node)
{
    setCurrentIndex(m_model.indexOf(node));
    scrollTo(m_model.indexOf(node));
}

} // namespace npuscope
