#pragma once

#include "tables/table_model.h"

#include <QStyledItemDelegate>

namespace npuscope {

/// Draws units with their colour, shares and changes with a bar, and names shortened where it hurts least.
class CellPainter : public QStyledItemDelegate {
public:
    static constexpr int padding = 8;

    CellPainter(const TableModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(model) {}

    /// The width that a cell needs beyond its text and padding.
    static int extraWidth(Quantity quantity);
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    QColor barColour(const QModelIndex& index) const;

    const TableModel& m_model;
};

} // namespace npuscope
