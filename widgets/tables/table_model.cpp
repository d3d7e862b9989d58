#include "tables/table_model.h"

#include "base/strings.h"
#include "present/kernel_names.h"
#include "present/quantities.h"
#include "style/text.h"

#include <numeric>
#include <ranges>

namespace npuscope {
namespace {

bool cellLess(const Cell& a, const Cell& b)
{
    const auto* first = std::get_if<std::string>(&a);
    const auto* second = std::get_if<std::string>(&b);
    return first && second ? naturalLess(lowered(*first), lowered(*second)) : a < b;
}

} // namespace

void TableModel::setTable(Table table)
{
    beginResetModel();
    m_table = translated(std::move(table), windowTranslator());
    m_largest.assign(m_table.columns.size(), 0);
    // This test spares most tables the copy. It is looser than `hasShortForm`, since a cell may hold more than
    // a name.
    const auto mayBeShortened = [](const Cell& cell) {
        const auto* text = std::get_if<std::string>(&cell);
        return text && (contains(*text, "::") || contains(*text, "void ") || contains(*text, "_Z") ||
                        text->size() > 80);
    };
    m_shortened = std::ranges::any_of(m_table.rows | std::views::join, mayBeShortened)
                      ? std::optional(withShortNames(m_table))
                      : std::nullopt;
    for (const std::vector<Cell>& row : m_table.rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (const auto* number = std::get_if<std::int64_t>(&row[column]))
                m_largest[column] = std::max(m_largest[column], std::abs(static_cast<double>(*number)));
        }
    }
    reorder();
    endResetModel();
}

void TableModel::reorder()
{
    m_order.resize(m_table.rows.size());
    std::iota(m_order.begin(), m_order.end(), std::size_t{0});
    const auto sorted = std::ranges::find(m_table.columns, m_sortKey, &TableColumn::key);
    if (sorted == m_table.columns.end())
        return;
    const auto column = sorted - m_table.columns.begin();
    std::ranges::stable_sort(m_order, [&](std::size_t first, std::size_t second) {
        const Cell& a = m_table.rows[first][column];
        const Cell& b = m_table.rows[second][column];
        // Unknown goes last either way.
        if (a == Cell() || b == Cell())
            return a != Cell();
        return m_descending ? cellLess(b, a) : cellLess(a, b);
    });
}

void TableModel::toggleSort(int column)
{
    const TableColumn& clicked = m_table.columns[column];
    m_descending = m_sortKey == clicked.key ? !m_descending : alignsRight(clicked.quantity);
    m_sortKey = clicked.key;
    emit layoutAboutToBeChanged();
    const std::vector<std::size_t> before = m_order;
    reorder();
    for (const QModelIndex& old : persistentIndexList())
        changePersistentIndex(old, index(shownRow(before[old.row()]), old.column()));
    emit layoutChanged();
    emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
}

Table TableModel::shownTable() const
{
    Table shown{m_table.columns};
    for (const std::size_t row : m_order)
        shown.rows.push_back(m_table.rows[row]);
    return shown;
}

int TableModel::shownRow(std::size_t sourceRow) const
{
    return static_cast<int>(std::ranges::find(m_order, sourceRow) - m_order.begin());
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const TableColumn& column = m_table.columns[index.column()];
    if (role == Qt::DisplayRole)
        return qt(
            displayText(m_shortened ? m_shortened->rows[m_order[index.row()]][index.column()] : cell(index),
                        column.quantity, windowTranslator()));
    if (role == Qt::TextAlignmentRole)
        return alignmentOf(column);
    if (role != Qt::ToolTipRole)
        return {};
    if (const auto* text = std::get_if<std::string>(&cell(index)); text && !text->empty())
        return toolTipText(qt(*text));
    const auto* number = std::get_if<std::int64_t>(&cell(index));
    const bool isTime = column.quantity == Quantity::Time || column.quantity == Quantity::TimeChange;
    return number && isTime ? toolTipText(qt(formatExactDuration(*number))) : QVariant();
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const TableColumn& column = m_table.columns[section];
    if (role == Qt::DisplayRole && column.key == m_sortKey)
        return qt(column.title) + (m_descending ? QStringLiteral(" ↓") : QStringLiteral(" ↑"));
    if (role == Qt::DisplayRole)
        return qt(column.title);
    return role == Qt::TextAlignmentRole ? alignmentOf(column) : QVariant();
}

} // namespace npuscope
