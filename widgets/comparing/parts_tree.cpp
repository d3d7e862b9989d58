#include "comparing/parts_tree.h"

#include "present/layer_difference_tables.h"
#include "present/layer_text.h"
#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <set>

namespace npuscope {

namespace {

enum PartsColumn : std::uint8_t {
    BaseName,
    BaseTime,
    NewTime,
    NewName,
    ChangeText,
    ChangeBar,
    PartsColumnCount
};

/// The cells of `ChangeBar` hold the change as a share of the largest, from −1 to 1.
constexpr int barLengthRole = Qt::UserRole;
constexpr int barColourRole = Qt::UserRole + 1;

class PartsCellPainter : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {80, 23}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, theme().selected);
        if (index.column() == ChangeBar) {
            const QRectF track = QRectF(option.rect).adjusted(8, 6, -8, -6);
            const double zero = std::round(track.center().x());
            const double length = index.data(barLengthRole).toDouble() * track.width() / 2;
            painter->fillRect(QRectF(zero, track.top(), length, track.height()).normalized(),
                              index.data(barColourRole).value<QColor>());
            painter->fillRect(QRectF(zero, option.rect.top(), 1, option.rect.height()),
                              theme().of(Colour::IdleDark));
        } else {
            const QRect room = option.rect.adjusted(index.column() == BaseName ? 2 : 8, 0, -8, 0);
            const QVariant colour = index.data(Qt::ForegroundRole);
            const QVariant font = index.data(Qt::FontRole);
            painter->setPen(colour.isValid() ? colour.value<QBrush>().color() : theme().text);
            painter->setFont(font.isValid() ? font.value<QFont>() : option.font);
            painter->drawText(
                room, index.data(Qt::TextAlignmentRole).toInt(),
                painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideRight, room.width() + 1));
        }
        painter->restore();
    }
};

void alignCells(QTreeWidgetItem& item)
{
    for (int column = 0; column < PartsColumnCount; ++column) {
        const bool isName = column == BaseName || column == NewName;
        item.setData(column, Qt::TextAlignmentRole,
                     (Qt::AlignVCenter | (isName ? Qt::AlignLeft : Qt::AlignRight)).toInt());
    }
}

struct ChangeLooks {
    Nanos largest = 1;
    bool isJudged = true;

    void apply(QTreeWidgetItem& item, Nanos change, Colour ofBar) const
    {
        item.setText(ChangeText, qt(formatChange(change)));
        item.setForeground(ChangeText, theme().of(colourOfChange(change, isJudged && change != 0)));
        item.setData(ChangeBar, barLengthRole, shareOf(change, largest));
        item.setData(ChangeBar, barColourRole, theme().of(ofBar));
        alignCells(item);
    }
};

void addKernelRow(QTreeWidgetItem& part, const Comparison& comparison, const KernelPair& pair,
                  const ChangeLooks& looks)
{
    auto* item = new QTreeWidgetItem(&part);
    Family family = Family::Other;
    for (const std::size_t side : {0, 1}) {
        const int name = side == 0 ? BaseName : NewName;
        const int time = side == 0 ? BaseTime : NewTime;
        const std::optional<MeanKernel>& kernel = pair.sides[side];
        if (!kernel) {
            item->setText(time, QStringLiteral("–"));
            item->setForeground(time, theme().muted);
            continue;
        }
        const DeviceFigures& figures = *(side == 0 ? comparison.base : comparison.other).figures;
        const OpTable& ops = figures.device->ops;
        const QString count = QString::number(kernel->calls, 'g', 3);
        const QString calls = PartsTree::tr("Calls per layer: %1").arg(count);
        const QString title = qt(nameOfKernel(figures, *kernel));
        item->setText(name, kernel->calls == 1 ? title : QStringLiteral("%1 × %2").arg(count, title));
        item->setToolTip(name, toolTipText(qt(figures.device.text(ops.type[kernel->example])),
                                           {qt(figures.device.text(ops.shapes(kernel->example))), calls}));
        item->setText(time, durationText(kernel->time));
        family = figures.families[kernel->example];
    }
    looks.apply(*item, pair.delta(), colourOf(family));
}

} // namespace

PartsTree::PartsTree()
{
    setAccessibleName(tr("The parts of the layer"));
    setColumnCount(PartsColumnCount);
    setItemDelegate(new PartsCellPainter(this));
    setUniformRowHeights(true);
    setIndentation(16);
    setExpandsOnDoubleClick(false);
    setMinimumHeight(70);
    header()->setFont(uiFont(12, QFont::Medium));
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    for (int column = 0; column < PartsColumnCount; ++column) {
        const bool isName = column == BaseName || column == NewName;
        header()->setSectionResizeMode(column, isName ? QHeaderView::Stretch : QHeaderView::Fixed);
        setColumnWidth(column, column == ChangeBar ? 190 : 88);
    }
    connect(this, &QTreeWidget::itemClicked, this, [this](QTreeWidgetItem* item) {
        if (item->parent())
            return;
        item->setExpanded(!item->isExpanded());
        scrollToItem(item, item->isExpanded() ? PositionAtTop : EnsureVisible);
    });
    connect(this, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
        QTreeWidgetItem* part = item->parent();
        if (!part)
            return;
        const KernelPair& pair = m_parts[indexOfTopLevelItem(part)].kernels[part->indexOfChild(item)];
        std::array<std::optional<Row>, 2> ops;
        for (const std::size_t side : {0, 1}) {
            if (pair.sides[side])
                ops[side] = pair.sides[side]->example;
        }
        emit kernelsActivated(ops);
    });
}

void PartsTree::setLayer(const Comparison& comparison, const LayerDifference& layer,
                         const std::array<QString, 2>& names)
{
    std::set<LayerPart> open;
    for (int index = 0; index < topLevelItemCount(); ++index) {
        if (topLevelItem(index)->isExpanded())
            open.insert(m_parts[index].part);
    }
    clear();
    m_parts = layer.parts;
    setHeaderLabels({tr("Part, and its kernels in %1").arg(names[0]), tr("Base"), tr("New"),
                     tr("Its kernels in %1").arg(names[1]), tr("Per layer"), QString()});
    alignCells(*headerItem());
    ChangeLooks looks{.isJudged = comparison.verdict != Verdict::Uncertain};
    for (const PartDifference& part : m_parts) {
        looks.largest = std::max(looks.largest, std::abs(part.delta()));
        for (const KernelPair& pair : part.kernels)
            looks.largest = std::max(looks.largest, std::abs(pair.delta()));
    }
    for (const PartDifference& part : m_parts) {
        auto* item = new QTreeWidgetItem(
            this, {qt(titleOf(part.part)), durationText(part.times[0]), durationText(part.times[1])});
        std::array<double, 2> calls{};
        for (const KernelPair& pair : part.kernels) {
            addKernelRow(*item, comparison, pair, looks);
            for (const std::size_t side : {0, 1})
                calls[side] += pair.sides[side].value_or(MeanKernel()).calls;
        }
        item->setText(NewName, tr("Kernels: %1 → %2").arg(qRound(calls[0])).arg(qRound(calls[1])));
        item->setForeground(NewName, theme().muted);
        for (const int column : {BaseName, ChangeText})
            item->setFont(column, uiFont(13, QFont::DemiBold));
        looks.apply(*item, part.delta(), colourOf(part.part));
        item->setExpanded(open.contains(part.part));
    }
}

void PartsTree::openPart(LayerPart part)
{
    const auto found = std::ranges::find(m_parts, part, &PartDifference::part);
    if (found == m_parts.end())
        return;
    collapseAll();
    QTreeWidgetItem* item = topLevelItem(static_cast<int>(found - m_parts.begin()));
    item->setExpanded(true);
    setCurrentItem(item);
    scrollToItem(item, PositionAtTop);
}

} // namespace npuscope
