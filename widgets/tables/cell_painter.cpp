#include "tables/cell_painter.h"

#include "style/cell_bar.h"
#include "style/text.h"
#include "style/theme.h"

#include <QPainter>

namespace npuscope {
namespace {

constexpr int chipWidth = 15;

} // namespace

int CellPainter::extraWidth(Quantity quantity)
{
    switch (quantity) {
    case Quantity::Unit: return chipWidth;
    case Quantity::Share:
    case Quantity::TimeChange: return cellBarWidth / 3;
    default: return 0;
    }
}

QColor CellPainter::barColour(const QModelIndex& index) const
{
    for (int column = 0; column < m_model.columnCount(); ++column) {
        if (const auto* unit = std::get_if<Unit>(&m_model.cell(index.siblingAtColumn(column))))
            return theme().of(*unit);
    }
    return m_model.table().columns[index.column()].key == "ai_cpu_share" ? theme().of(Unit::AiCpu)
                                                                         : theme().accent;
}

void CellPainter::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Theme& colours = theme();
    const TableColumn& column = m_model.table().columns[index.column()];
    const Cell& cell = m_model.cell(index);
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected))
        painter->fillRect(option.rect, colours.selected);
    painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), colours.grid);
    if (option.state.testFlag(QStyle::State_HasFocus))
        painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), colours.accent);
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);

    QRect text = option.rect.adjusted(padding, 0, -padding, 0);
    if (const auto* unit = std::get_if<Unit>(&cell)) {
        painter->setBrush(colours.of(*unit));
        painter->drawRoundedRect(QRectF(text.left(), text.center().y() - 3.5, 9, 9), 2, 2);
        text.adjust(chipWidth, 0, 0, 0);
    } else if (const auto* share = std::get_if<double>(&cell); share && column.quantity == Quantity::Share) {
        drawCellBar(*painter, option.rect, *share, barColour(index));
    } else if (const auto* change = std::get_if<std::int64_t>(&cell);
               change && *change != 0 && column.quantity == Quantity::TimeChange) {
        drawCellBar(*painter, option.rect,
                    std::abs(static_cast<double>(*change)) / m_model.largestChange(index.column()),
                    colours.of(colourOfChange(*change, column.judgesChange)));
    }
    const bool isRemark = column.key == "remark";
    if (cell == Cell())
        painter->setPen(colours.muted);
    else
        painter->setPen(isRemark ? mixed(colours.of(Unit::AiCpu), colours.text, 0.25) : colours.text);
    painter->setFont(option.font);
    const QString shown = index.data().toString();
    painter->drawText(text, index.data(Qt::TextAlignmentRole).toInt(),
                      isRemark ? option.fontMetrics.elidedText(shown, Qt::ElideRight, text.width() + 1)
                               : elidedName(option.fontMetrics, shown, text.width() + 1));
    painter->restore();
}

} // namespace npuscope
