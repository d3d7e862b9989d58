#include "comparing/causes_card.h"

#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

namespace {

enum CausesTab : std::uint8_t { FamiliesTab, BudgetTab, LayersTab, ModulesTab };

/// The larger the change for its time, the stronger.
FlameGraph::Looks looksOfDifference(const std::shared_ptr<const ModuleDifferences>& modules, bool isJudged)
{
    return {[modules, isJudged](std::size_t node) {
                const OpDifference& row = modules->whole[node];
                const double change = shareOf(row.delta(), std::max(row.base.time, row.other.time));
                return mixed(theme().grid, theme().of(colourOfChange(row.delta(), isJudged)),
                             std::min(0.85, 2.5 * std::abs(change)));
            },
            [modules](std::size_t node) { return qt(formatChange(modules->whole[node].delta())); },
            [modules](std::size_t node) {
                const OpDifference& row = modules->whole[node];
                return QStringList{
                    qt(Message("change.from-to", asDuration(row.base.time), asDuration(row.other.time))),
                    CausesCard::tr("Self time: %1").arg(qt(formatChange(modules->ownDeltas[node])))};
            }};
}

} // namespace

CausesCard::CausesCard()
{
    m_barList->setClickable();
    m_barList->setDiverging();
    m_flame->setAccessibleName(tr("Flame graph of the difference"));
    QWidget* legend = makeParagraph(tr("Width: both runs. Red: slower. Green: faster."));
    QStackedWidget* stack = stackOf({m_barList, widgetOf(column({{m_flame->makeScroller(), 1}, legend}, 2))});
    setBody(stack);
    addControl(m_tabs);
    connect(m_tabs, &QTabBar::currentChanged, this, [this, stack](int tab) {
        stack->setCurrentIndex(tab == ModulesTab ? 1 : 0);
        fillBars();
    });
    connect(m_barList, &BarList::activated, this, [this](int bar) {
        const CauseBar& chosen = m_bars.at(m_tabs->currentIndex())[bar];
        if (m_tabs->currentIndex() != LayersTab)
            emit causesChosen(qt(chosen.title), chosen.causes);
        else if (chosen.causes.size() == 1 && chosen.causes.front().layerPart)
            emit partChosen(*chosen.causes.front().layerPart);
    });
    connect(m_flame, &FlameGraph::nodeChosen, this, &CausesCard::nodeChosen);
}

void CausesCard::setComparison(const Comparison& comparison,
                               const std::shared_ptr<const ModuleDifferences>& modules)
{
    setTitle(comparison.delta() == 0 ? tr("No difference")
                                     : tr("Why %1").arg(qt(formatChange(comparison.delta()))));
    m_isJudged = comparison.verdict != Verdict::Uncertain;
    m_bars = {causeBars(comparison, comparison.causes), causeBars(comparison, comparison.budgetCauses),
              causeBars(comparison, comparison.layerCauses)};
    m_flame->setTree(modules ? std::shared_ptr<const CallTree>(modules, &modules->tree) : nullptr,
                     looksOfDifference(modules, m_isJudged));
    offerTab(*m_tabs, BudgetTab, !m_bars[BudgetTab].empty());
    offerTab(*m_tabs, LayersTab, !m_bars[LayersTab].empty());
    offerTab(*m_tabs, ModulesTab, modules != nullptr);
    fillBars();
}

void CausesCard::showModules()
{
    m_tabs->setCurrentIndex(ModulesTab);
}

void CausesCard::fillBars()
{
    if (m_tabs->currentIndex() == ModulesTab)
        return;
    std::vector<BarList::Bar> all;
    for (const CauseBar& each : m_bars.at(m_tabs->currentIndex())) {
        BarList::Bar& bar = all.emplace_back(BarList::Bar{qt(each.title), qt(formatChange(each.delta))});
        bar.valueColour = theme().of(colourOfChange(each.delta, m_isJudged && each.delta != 0));
        for (const CauseBar::Piece& piece : each.pieces)
            bar.pieces.push_back({static_cast<double>(piece.from), static_cast<double>(piece.to),
                                  theme().of(piece.colour), toolTipText(bar.title, qt(each.details))});
    }
    m_barList->setBars(std::move(all));
}

} // namespace npuscope
