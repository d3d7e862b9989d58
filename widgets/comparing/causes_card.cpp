#include "comparing/causes_card.h"

#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

namespace {

enum CausesTab : std::uint8_t { FamiliesTab, BudgetTab, LayersTab };

/// The larger the change for its time, the stronger.
FlameGraph::Looks looksOfDifference(const std::shared_ptr<const LayerDifferences>& layers, bool isJudged)
{
    return {[layers, isJudged](std::size_t node) {
                const OpDifference& row = layers->whole[node];
                const double change = shareOf(row.delta(), std::max(row.base.time, row.other.time));
                return mixed(theme().grid, theme().of(colourOfChange(row.delta(), isJudged)),
                             std::min(0.85, 2.5 * std::abs(change)));
            },
            [layers](std::size_t node) { return qt(formatChange(layers->whole[node].delta())); },
            [layers](std::size_t node) {
                const OpDifference& row = layers->whole[node];
                return QStringList{
                    qt(Message("change.from-to", asDuration(row.base.time), asDuration(row.other.time))),
                    CausesCard::tr("In its own ops: %1").arg(qt(formatChange(layers->ownDeltas[node])))};
            }};
}

} // namespace

CausesCard::CausesCard()
{
    m_waterfall->setClickable();
    m_flame->setAccessibleName(tr("Flame graph of the difference"));
    QWidget* legend = makeParagraph(tr("Width: both runs. Red: slower. Green: faster."));
    QStackedWidget* stack = stackOf({m_waterfall, widgetOf(column({{m_flame->makeScroller(), 1}, legend}, 2))});
    setBody(stack);
    addControl(m_tabs);
    connect(m_tabs, &QTabBar::currentChanged, this, [this, stack](int tab) {
        stack->setCurrentIndex(tab == LayersTab ? 1 : 0);
        fillWaterfall();
    });
    connect(m_waterfall, &BarList::activated, this, [this](int bar) {
        emit causesChosen(m_waterfall->bars()[bar].title, m_bars.at(m_tabs->currentIndex())[bar].causes);
    });
    connect(m_flame, &FlameGraph::nodeChosen, this, &CausesCard::nodeChosen);
}

void CausesCard::setComparison(const Comparison& comparison, const std::array<Message, 2>& names,
                               const std::shared_ptr<const LayerDifferences>& layers)
{
    setTitle(comparison.delta() == 0 ? tr("No difference")
                                     : tr("Why %1").arg(qt(formatChange(comparison.delta()))));
    m_bars = {waterfallBars(comparison, comparison.causes, names[0], names[1]),
              waterfallBars(comparison, comparison.budgetCauses, names[0], names[1])};
    m_flame->setTree(layers ? std::shared_ptr<const CallTree>(layers, &layers->tree) : nullptr,
                     looksOfDifference(layers, comparison.verdict != Verdict::Uncertain));
    m_tabs->setTabEnabled(BudgetTab, !comparison.budgetCauses.empty());
    m_tabs->setTabEnabled(LayersTab, layers != nullptr);
    m_tabs->setTabVisible(BudgetTab, !comparison.budgetCauses.empty());
    m_tabs->setTabVisible(LayersTab, layers != nullptr);
    fillWaterfall();
}

void CausesCard::showLayers()
{
    m_tabs->setCurrentIndex(LayersTab);
}

void CausesCard::fillWaterfall()
{
    std::vector<BarList::Bar> all;
    for (const WaterfallBar& each : m_bars[m_tabs->currentIndex() == BudgetTab ? 1 : 0]) {

        BarList::Bar& bar =
            all.emplace_back(BarList::Bar{qt(each.title), qt(each.value), {}, each.causes.empty()});
        for (const WaterfallBar::Piece& piece : each.pieces)
            bar.pieces.push_back({static_cast<double>(piece.from), static_cast<double>(piece.to),
                                  theme().of(piece.colour), toolTipText(bar.title, qt(each.details))});
    }
    m_waterfall->setBars(std::move(all));
}

} // namespace npuscope
