#include "base/unicode.h"
#include "charts/layer_bar.h"
#include "charts/legend.h"
#include "pages/page.h"
#include "pages/range_combo.h"
#include "present/layer_text.h"
#include "present/model_tables.h"
#include "questions/tree_question.h"
#include "state/focus.h"
#include "style/kept_choices.h"
#include "style/text.h"
#include "style/theme.h"
#include "trees/flame_graph.h"
#include "trees/tree_view.h"

#include <QStringLiteral>

namespace npuscope {

/// Device time by module, Python stack, graph scope or inferred layer, as a flame graph and a tree.
class ModelPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::ModelPage)
public:
    explicit ModelPage(Focus& focus);

    std::optional<Export> exported() const override;

protected:
    void rebuild() override;
    void followRun() override {}
    void followRange() override;

private:
    void query();
    void showResult(TreeAnswer result);
    void showLayers();
    /// Chooses the node of a part in the tree.
    void choosePart(const LayerStack& stack, LayerPart part);
    void chooseNode(std::size_t node);
    /// Limits Operators to the ops of the chosen node or, while there is none, of the costliest module.
    void filterByChoice();
    void showInTimeline();

    QComboBox* m_kind = keptAs("kind", makeCombo(tr("Tree by")));
    QTabBar* m_direction = keptAs("direction", makeSmallTabs({tr("Top-down"), tr("Bottom-up")}));
    QPushButton* m_fold = new QPushButton(tr("Fold layers"));
    RangeCombo* m_range = new RangeCombo(focus());
    QLabel* m_which = makeText({}, "", QFont::DemiBold, 18);
    QLabel* m_why = makeText({}, "muted");
    FlameGraph* m_flame = new FlameGraph;
    CallTreeView* m_view = new CallTreeView;
    BarList* m_layerBars = new BarList(tr("The mean layer"), 32);
    Legend* m_layerLegend = new Legend;
    Card* m_layerCard = new Card(tr("The mean layer"), widgetOf(column({m_layerBars, m_layerLegend}, 2)));
    Card* m_flameCard;
    Card* m_treeCard = new Card({}, m_view);
    TreeAnswer m_result;
    /// Until the user says, layers are folded if there are many alike.
    bool m_foldIsChosen = false;
    std::size_t m_node = 0;
    ViewJob<TreeAnswer> m_job{focus(), [this](TreeAnswer result) { showResult(std::move(result)); }};
};

ModelPage::ModelPage(Focus& focus) : Page(focus)
{
    m_flameCard = new Card(tr("Flame graph"), m_flame->makeScroller());
    m_fold->setCheckable(true);
    m_fold->setToolTip(tr("Merge Layer_0, Layer_1 and so on into Layer"));
    m_treeCard->addControl(makeSmallButton(tr("Show ops"), [this] {
        filterByChoice();
        this->focus().showOperators(OperatorsTopic::Ops);
    }));
    m_treeCard->addControl(makeSmallButton(tr("Show in timeline"), [this] { showInTimeline(); }));

    offerExport(*m_layerCard, tr("Mean layer…"), QStringLiteral("mean-layer"),
                [this] { return meanLayerTable(m_result.layers->stacks); });
    m_layerCard->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_layerCard->hide();

    QSplitter* splitter = makeSplitter("modelSplitter", Qt::Vertical, {{m_flameCard, 200}, {m_treeCard, 420}});
    splitter->setStretchFactor(1, 1);
    setContent(column({column({m_which, m_why}, 3),
                       row({m_direction, m_kind, m_range, m_fold, nullptr}),
                       m_layerCard,
                       {splitter, 1}}));

    connect(m_kind, &QComboBox::activated, this, [this] {
        m_foldIsChosen = false;
        query();
    });
    connect(m_layerBars, &BarList::pieceClicked, this, [this](int stack, std::size_t piece) {
        choosePart(m_result.layers->stacks[stack], m_result.layers->stretches[stack][piece].part);
    });
    connect(m_direction, &QTabBar::currentChanged, this, &ModelPage::query);
    connect(m_fold, &QPushButton::clicked, this, [this] {
        m_foldIsChosen = true;
        query();
    });
    connect(m_flame, &FlameGraph::nodeChosen, m_view, &CallTreeView::setCurrentNode);
    connect(m_view, &CallTreeView::nodeChosen, this, &ModelPage::chooseNode);
    connect(m_view, &CallTreeView::nodeActivated, this,
            [this] { this->focus().showOperators(OperatorsTopic::Ops); });
    connect(&focus, &Focus::leavingView, this, [this] {
        m_foldIsChosen = false;
        showResult({});
    });
}

void ModelPage::rebuild()
{
    m_kind->clear();
    if (!require(Capability::Ops))
        return;
    // In the order of `PathKind`.
    const std::array titles{tr("By module"), tr("By Python stack"), tr("By scope"), tr("By inferred layer")};
    for (const PathKind kind : availablePathKinds(*focus().view()->figures))
        m_kind->addItem(titles.at(static_cast<std::size_t>(kind)), static_cast<int>(kind));
    if (m_kind->count() == 0) {
        const Lack lack = lackOfPlaces(*focus().view()->figures);
        explain(qt(lack.what), qt(lack.remedy));
    }
    m_range->listSteps();
}

void ModelPage::followRange()
{
    m_range->followRange();
    query();
}

void ModelPage::query()
{
    if (m_kind->count() == 0)
        return;
    const TreeRequest request{allPathKinds[m_kind->currentData().toInt()],
                              m_foldIsChosen ? std::optional(m_fold->isChecked()) : std::nullopt,
                              m_direction->currentIndex() == 1, focus().range()};
    m_fold->setEnabled(request.kind != PathKind::Stack);
    m_job.start([subject = focus().subject(), request](Progress&) { return askTree(subject, request); });
}

void ModelPage::showResult(TreeAnswer result)
{
    m_result = std::move(result);
    m_node = 0;
    const std::shared_ptr<const CallTree>& tree = m_result.tree;
    std::vector<std::string_view> keys{"name",       "time_ns",     "share",   "self_ns",
                                       "forward_ns", "backward_ns", "host_ns", "count"};
    if (tree && tree->nodes.front().backwardTime == 0)
        std::erase(keys, "forward_ns");
    if (m_result.layers)
        keys = {"name", "time_ns", "share", "count"};
    if (tree && tree->query.isBottomUp)
        std::erase(keys, "self_ns");
    m_flame->setTree(tree);
    m_view->setTree(tree, withoutBlankColumns(m_result.table.select(keys)));
    const auto [which, why] = m_result.costliest
                                  ? describeModule(*m_result.costliest, focus().view()->figures->device->vendor)
                                  : std::pair<Message, Message>();
    m_which->setText(qt(which));
    m_why->setText(qt(why));
    showLayers();
    m_treeCard->setTitle(tr("Device time"));
    if (!tree)
        return;
    m_fold->setChecked(tree->query.folds);
    m_treeCard->setHint(
        tr("%1 · %2 summed").arg(opsText(tree->nodes.front().count), durationText(tree->nodes.front().time)));
    m_treeCard->setMessage(tree->nodes.size() == 1 ? tr("No op starts in this range") : QString());
    QStringList hints{tr("a double click widens a box")};
    if (tree->nodes.front().backwardTime > 0)
        hints.prepend(tr("the dark line is the backward pass"));
    if (tree->timeOf(Unplaced::Collective) > 0)
        hints.prepend(tr("without collectives"));
    m_flameCard->setHint(hints.join(QStringLiteral(" · ")));
}

void ModelPage::showLayers()
{
    constexpr std::size_t mostBars = 4;
    const std::optional<LayerAnswer>& layers = m_result.layers;
    m_layerCard->setVisible(layers && !layers->stacks.empty());
    m_flameCard->setVisible(!layers);
    if (!layers)
        return;
    m_which->setText(qt(layers->headline));
    m_why->setText(asParagraph(qt(layers->remarks)));
    std::vector<BarList::Bar> bars;
    for (std::size_t index = 0; index < std::min(mostBars, layers->stacks.size()); ++index) {
        const LayerStack& stack = layers->stacks[index];
        bars.push_back(barOfLayer(qt(titleOf(stack)), layers->stretches[index], stack.mean));
    }
    std::vector<LegendEntry> parts;
    for (const LayerPart part : partsOfLayers) {
        if (std::ranges::any_of(layers->stacks, [&](const LayerStack& stack) { return stack.mean[part] > 0; }))
            parts.push_back({qt(titleOf(part)), theme().of(colourOf(part))});
    }
    m_layerLegend->setEntries(std::move(parts));
    m_layerCard->setHint(
        bars.size() < layers->stacks.size()
            ? tr("%1 of %2 kinds of pass; the export has all").arg(bars.size()).arg(layers->stacks.size())
            : tr("summed op time, in the order in which it runs"));
    m_layerBars->setFixedHeight(static_cast<int>(bars.size()) * 32);
    m_layerBars->setBars(std::move(bars));
}

void ModelPage::choosePart(const LayerStack& stack, LayerPart part)
{
    const CallTree& tree = *m_result.tree;
    const LayerMap& map = layersOf(*focus().view()->figures);
    const Pass& pass = map.passes[stack.passes.front()];
    for (Row op = std::max(pass.first, tree.firstOp); op < pass.end && op - tree.firstOp < tree.nodeOfOp.size();
         ++op) {
        if (map.partOfOp[op] == part) {
            m_view->setCurrentNode(tree.nodeOfOp[op - tree.firstOp]);
            return;
        }
    }
}

void ModelPage::chooseNode(std::size_t node)
{
    m_node = node;
    m_flame->setCurrentNode(node);
    filterByChoice();
    const DeviceFigures& figures = *focus().view()->figures;
    m_treeCard->setTitle(qt(elided(focus().opFilter().name, 50)));
    m_treeCard->setHint(
        qt(describeBounds(measureEfficiency(figures, *focus().opFilter().ops), figures.device->vendor)));
}

void ModelPage::filterByChoice()
{
    if (m_node != 0)
        focus().setOpFilter({windowTranslator()(titleOf(m_result.tree->nodes[m_node].name)),
                             std::make_shared<const std::vector<Row>>(m_result.tree->opsUnder(m_node))});
    else if (m_result.costliest)
        focus().setOpFilter(
            {m_result.costliest->name, std::make_shared<const std::vector<Row>>(m_result.costliest->ops)});
}

void ModelPage::showInTimeline()
{
    filterByChoice();
    if (const auto ops = focus().opFilter().ops)
        focus().showOps(*ops);
}

std::optional<Page::Export> ModelPage::exported() const
{
    if (!m_result.tree)
        return std::nullopt;
    return Export{QStringLiteral("tree"), m_result.table, {}, HotspotQuery{.range = focus().range()}};
}

extern const PageEntry modelPageEntry{"model", makePage<ModelPage>, [](const Run&, const DeviceView& view) {
                                          return view.figures && !availablePathKinds(*view.figures).empty();
                                      }};

} // namespace npuscope
