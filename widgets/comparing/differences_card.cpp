#include "comparing/differences_card.h"

#include "present/comparison_tables.h"
#include "present/quantities.h"
#include "style/text.h"

#include <QMenu>
#include <QStandardItemModel>

namespace npuscope {

DifferencesCard::DifferencesCard()
{
    m_tree->setAccessibleName(tr("Module differences"));
    m_tree->hide();
    m_form->hide();
    connect(m_form, &QPushButton::clicked, this, [this] {
        m_wantsTree = !m_wantsTree;
        fillTable({}, {});
    });
    connect(m_tree, &CallTreeView::nodeChosen, this,
            [this](std::size_t node) { emit rowChosen(m_modules->whole[node]); });
    connect(m_tree, &CallTreeView::nodeActivated, this,
            [this](std::size_t node) { emit rowActivated(m_modules->whole[node]); });
    for (QWidget* control : std::initializer_list<QWidget*>{m_showAll, m_pair, m_form, m_matching})
        addControl(control);
    setBody(widgetOf(column({m_table, m_tree}, 0)));
    setTitle(tr("Operators"));
    connect(m_matching, &QComboBox::activated, this, [this] {
        m_pairs.clear();
        emit pairingChanged();
    });
    connect(m_table, &TableView::rowChosen, this, [this](std::size_t line) {
        updatePairLink();
        emit rowChosen(m_rows[line]);
    });
    connect(m_table, &TableView::rowActivated, this,
            [this](std::size_t line) { emit rowActivated(m_rows[line]); });
}

void DifferencesCard::resetFor(Matching matching, ManualPairs pairs)
{
    m_pairs = std::move(pairs);
    m_matching->setCurrentIndex(static_cast<int>(matching));
}

void DifferencesCard::setDifferences(const Comparison& comparison,
                                     std::shared_ptr<const OpDifferences> differences,
                                     std::shared_ptr<const ModuleDifferences> modules)
{
    m_tree->setTree(nullptr, {});
    m_differences = std::move(differences);
    m_modules = std::move(modules);
    m_isJudged = comparison.verdict != Verdict::Uncertain;
    m_allRows = rowsForReading(comparison, *m_differences);
    m_matching->setCurrentIndex(static_cast<int>(m_differences->matching));
    const auto* matchings = static_cast<QStandardItemModel*>(m_matching->model());
    matchings->item(static_cast<int>(Matching::Module))->setEnabled(m_modules != nullptr);
    matchings->item(static_cast<int>(Matching::Layer))->setEnabled(!comparison.layerCauses.empty());
    if (m_modules)
        m_tree->setTree({m_modules, &m_modules->tree}, judged(moduleDifferenceTable(*m_modules)
                                                                  .select({"name", "calls", "base_ns", "new_ns",
                                                                           "delta_ns", "own_delta_ns"})));
    setHint((comparison.base.isStep() && comparison.other.isStep() ? tr("summed per step · %1 paired")
                                                                   : tr("summed · %1 paired"))
                .arg(qt(formatShare(m_differences->matchedShare, 0))));
    fillTable({}, {});
    if (const std::optional<std::size_t> node = std::exchange(m_wantedNode, std::nullopt);
        node && showsTree() && *node < m_modules->whole.size())
        m_tree->setCurrentNode(*node);
}

Table DifferencesCard::judged(Table table) const
{
    for (TableColumn& column : table.columns)
        column.judgesChange = m_isJudged;
    return table;
}

void DifferencesCard::showNode(std::size_t node)
{
    m_wantsTree = true;
    if (m_differences->matching == Matching::Module) {
        fillTable({}, {});
        m_tree->setCurrentNode(node);
        return;
    }
    m_wantedNode = node;
    resetFor(Matching::Module);
    emit pairingChanged();
}

void DifferencesCard::narrowTo(const QString& title, const std::vector<Cause>& causes)
{
    m_wantsTree = m_wantsTree && (causes.empty() || !showsTree());
    fillTable(title, causes);
}

void DifferencesCard::fillTable(const QString& title, const std::vector<Cause>& causes)
{
    const auto belongs = [&](const KernelTime& kernel) {
        return std::ranges::any_of(causes, [&](const Cause& cause) { return cause.holds(kernel); });
    };
    m_rows.clear();
    std::ranges::copy_if(m_allRows, std::back_inserter(m_rows), [&](const OpDifference& each) {
        return causes.empty() || std::ranges::any_of(each.base.kernels, belongs) ||
               std::ranges::any_of(each.other.kernels, belongs);
    });
    // Where the leading rows have a note, it says more than the units do.
    const bool noted = std::ranges::any_of(std::span(m_rows).first(std::min<std::size_t>(3, m_rows.size())),
                                           [](const OpDifference& each) { return !changeKeys(each).empty(); });
    const bool changesUnit =
        std::ranges::any_of(m_rows, [](const OpDifference& each) { return each.other.unit == Unit::AiCpu; });
    m_table->setSpareColumns({"base_unit", noted || !changesUnit ? "new_unit" : "remark", "rate",
                              noted ? "peak" : "remark", "peak", "remark", "calls"});
    m_table->setTable(judged(briefDifferenceTable(m_rows, m_differences->matching)));
    m_table->setVisible(!showsTree());
    m_tree->setVisible(showsTree());
    m_form->setVisible(m_differences->matching == Matching::Module);
    m_form->setText(m_wantsTree ? tr("As a list") : tr("As a tree"));
    if (causes.empty())
        setTitle(showsTree() ? tr("Modules") : tr("Operators"));
    else
        setTitle(title);
    setMessage(m_rows.empty() ? tr("This cause has no ops") : QString(),
               causes.empty() ? tr("At least one side has no ops in the compared range.")
                              : tr("It is time in which nothing ran. The Utilization page lists the "
                                   "longest idle gaps of each run."));
    m_showAll->setVisible(!causes.empty());
    updatePairLink();
}

void DifferencesCard::showOp(std::size_t side, Row op)
{
    if (showsTree()) {
        m_tree->setCurrentNode(m_modules->keys.ofOp[side][op]);
        return;
    }
    const auto rowOfOp = [&] {
        return std::ranges::find(m_rows, m_differences->keys.ofOp[side][op], &OpDifference::key);
    };
    if (rowOfOp() == m_rows.end())
        fillTable({}, {});
    if (rowOfOp() != m_rows.end())
        m_table->setCurrentRow(rowOfOp() - m_rows.begin());
}

Table DifferencesCard::shownTable() const
{
    if (showsTree())
        return moduleDifferenceTable(*m_modules);
    std::vector<OpDifference> shown;
    for (const std::size_t line : m_table->shownOrder())
        shown.push_back(m_rows[line]);
    return opDifferenceTable(shown, m_differences->matching);
}

void DifferencesCard::updatePairLink()
{
    const std::optional<std::size_t> line = m_table->currentRow();
    const bool isLeftover = line && !m_rows[*line].onBothSides();
    m_pair->setText(isLeftover ? tr("Pair with…") : tr("Unpair…"));
    m_pair->setVisible(!showsTree() && (isLeftover || !m_pairs.empty()));
}

void DifferencesCard::offerPairs()
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setStyleSheet(QStringLiteral("QMenu { menu-scrollable: 1; }"));
    const auto add = [&](const QString& title, const std::function<void()>& change) {
        menu->addAction(asButtonText(elidedName(menu->fontMetrics(), title, 520)), this, [this, change] {
            change();
            emit pairingChanged();
        });
    };
    const std::optional<std::size_t> line = m_table->currentRow();
    if (const OpDifference* chosen = line && !m_rows[*line].onBothSides() ? &m_rows[*line] : nullptr) {
        const bool inBase = chosen->base.unit.has_value();
        for (const OpDifference& other : m_differences->rows) {
            if (other.onBothSides() || other.base.unit.has_value() == inBase)
                continue;
            add(QStringLiteral("%1 (%2)").arg(qt(other.name), durationText(other.base.time + other.other.time)),
                [this, base = inBase ? chosen->name : other.name, added = inBase ? other.name : chosen->name] {
                    m_pairs[added] = base;
                });
        }
        if (menu->isEmpty())
            menu->addAction(tr("The other run has no unpaired op"))->setEnabled(false);
    }
    for (const auto& [added, base] : m_pairs)
        add(tr("Unpair %1 from %2").arg(qt(added), qt(base)), [this, name = added] { m_pairs.erase(name); });
    menu->popup(m_pair->mapToGlobal(m_pair->rect().bottomLeft()));
}

} // namespace npuscope
