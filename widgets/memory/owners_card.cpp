#include "memory/owners_card.h"

#include "base/statistics.h"
#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

void offerOwnerKinds(QComboBox& combo, std::span<const OwnerKind> kinds)
{
    const QVariant chosen = combo.currentData();
    combo.clear();
    for (const OwnerKind kind : kinds)
        combo.addItem(qt(Message("owner.by-" + std::string(keyOf(kind)))), static_cast<int>(kind));
    combo.setCurrentIndex(std::max(0, combo.findData(chosen)));
    combo.setSizeAdjustPolicy(QComboBox::AdjustToContents);
    combo.setVisible(kinds.size() > 1);
}

std::optional<OwnerKind> chosenOwnerKind(const QComboBox& combo)
{
    return combo.count() == 0 ? std::nullopt
                              : std::optional(static_cast<OwnerKind>(combo.currentData().toInt()));
}

OwnersCard::OwnersCard()
{
    m_table->setSpareColumns({"until_event", "from_event", "start_ns", "phase", "temporary_bytes", "count"});
    setBody(makeSplitter("memoryOwners", Qt::Horizontal, {{m_table, 560}, {m_flame->makeScroller(), 520}}));
    const auto largestOf = [this](std::size_t line) -> const AliveAllocation* {
        const MemoryOwners& owners = m_answer->owners;
        return line < owners.rows.size() && owners.rows[line].largest
                   ? &owners.alive[*owners.rows[line].largest]
                   : nullptr;
    };
    connect(m_table, &TableView::rowChosen, this, [this, largestOf](std::size_t line) {
        const AliveAllocation* allocation = largestOf(line);
        m_flame->setCurrentNode(allocation ? allocation->node : 0);
    });
    connect(m_table, &TableView::rowActivated, this, [this, largestOf](std::size_t line) {
        if (const AliveAllocation* allocation = largestOf(line))
            emit allocationActivated(*allocation);
    });
    connect(m_flame, &FlameGraph::nodeChosen, this, &OwnersCard::showRowOf);
}

void OwnersCard::setAnswer(const std::shared_ptr<const MemoryAnswer>& answer)
{
    m_answer = answer;
    m_table->setTable(answer->table);
    m_flame->setTree({answer, &answer->owners.tree}, looks());
    const bool leadsToOps = answer->source.figures() && !answer->owners.alive.empty();
    setHint(leadsToOps ? tr("double-click a row for its largest allocation in the timeline") : QString());
}

void OwnersCard::clear()
{
    m_table->setTable({});
    m_flame->setTree(nullptr);
    m_answer.reset();
}

FlameGraph::Looks OwnersCard::looks() const
{
    const std::vector<TreeNode>* nodes = &m_answer->owners.tree.nodes;
    const auto colour = [nodes](std::size_t node) {
        if (node == 0 || (*nodes)[node].name.unplaced != Unplaced::No)
            return mixed(theme().card, theme().idle, 0.6);
        return mixed(theme().card, theme().categories[node % theme().categories.size()], 0.45);
    };
    const auto figure = [nodes](std::size_t node) { return qt(formatBytes((*nodes)[node].time)); };
    const auto tip = [nodes, figure](std::size_t node) {
        return QStringList{
            tr("%1, %2 of the memory in use")
                .arg(figure(node), qt(formatShare(shareOf((*nodes)[node].time, nodes->front().time))))};
    };
    return {colour, figure, tip};
}

void OwnersCard::showRowOf(std::size_t node)
{
    const MemoryOwners& owners = m_answer->owners;
    const TreeNode& chosen = owners.tree.nodes[node];
    const auto largest = std::ranges::find_if(
        owners.alive, [&](const AliveAllocation& each) { return each.node >= node && each.node < chosen.end; });
    const PlaceName& name = largest == owners.alive.end() ? chosen.name : largest->owner;
    // What is older has the last row, after those of the owners.
    const auto line = static_cast<std::size_t>(std::ranges::find(owners.rows, name, &MemoryOwner::name) -
                                               owners.rows.begin());
    if (node != 0 && line < m_table->table().rows.size())
        m_table->setCurrentRow(line);
    m_flame->setCurrentNode(node);
}

} // namespace npuscope
