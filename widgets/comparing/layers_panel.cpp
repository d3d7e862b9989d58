#include "comparing/layers_panel.h"

#include "charts/layer_bar.h"
#include "present/layer_difference_tables.h"
#include "style/text.h"
#include "tables/table_view.h"

namespace npuscope {

LayersPanel::LayersPanel()
{
    m_number->setAccessibleName(tr("Layer"));
    m_number->setSpecialValueText(tr("Mean"));
    m_number->setKeyboardTracking(false);
    m_number->setMinimumWidth(76);
    m_bars->setFixedHeight(60);
    m_hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (QLabel* label : {m_hint, m_cautions})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_controls = widgetOf(row({{m_hint, 1}}));
    offerExport(*m_controls, tr("Kernels of the layer…"), "layers", [this] {
        return pairedKernelTable(m_comparison, m_shown.number ? std::vector{m_shown} : m_meanLayers);
    });
    QBoxLayout* heading = row({m_title, m_showMean, {m_cautions, 1}, m_phases, m_number});
    heading->setContentsMargins(4, 0, 0, 0);
    setLayout(column({m_strips, heading, m_bars, {m_parts, 1}}, 2));

    connect(m_strips, &LayerStrips::layerClicked, this, &LayersPanel::chooseClickedLayer);
    connect(m_phases, &QTabBar::currentChanged, this, &LayersPanel::showChoice);
    connect(m_number, &QSpinBox::valueChanged, this, &LayersPanel::showChoice);
    connect(m_bars, &BarList::pieceClicked, this,
            [this](int side, std::size_t piece) { m_parts->openPart(m_shown.stretches.at(side)[piece].part); });
    connect(m_parts, &PartsTree::kernelsActivated, this, &LayersPanel::kernelsActivated);
}

void LayersPanel::setComparison(const Comparison& comparison, const std::vector<LayerDifference>& meanLayers,
                                const std::array<ViewPtr, 2>& views, const std::array<QString, 2>& names)
{
    m_job.cancel();
    m_comparison = comparison;
    m_meanLayers = meanLayers;
    m_names = names;
    std::vector<LayerStrips::Side> sides;
    for (const std::size_t side : {0, 1}) {
        const CompareWindow& window = side == 0 ? comparison.base : comparison.other;
        if (meanLayers.empty() || !views[side]->lanes().parts)
            continue;
        const TimeRange range = rangeWithWholePass(window, meanLayers.front().stacks.sides[side]);
        sides.push_back({names[side], views[side], range, window.scaled(range.length())});
    }
    m_strips->setSides(sides.size() == 2 ? sides : std::vector<LayerStrips::Side>());
    {
        const QSignalBlocker quietPhases(m_phases);
        const QSignalBlocker quietNumber(m_number);
        m_phases->setCurrentIndex(0);
        m_phases->setVisible(meanLayers.size() > 1);
        m_number->setRange(-1, -1);
    }
    showChoice();
}

void LayersPanel::openPart(LayerPart part)
{
    const auto changeIn = [&](const LayerDifference& layer) {
        return std::abs(layer.timesOf(1)[part] - layer.timesOf(0)[part]);
    };
    m_number->setValue(-1);
    m_phases->setCurrentIndex(
        static_cast<int>(std::ranges::max_element(m_meanLayers, {}, changeIn) - m_meanLayers.begin()));
    m_parts->openPart(part);
}

void LayersPanel::chooseClickedLayer(std::size_t side, const Layer& layer)
{
    const LayerMap& map = layersOf(*m_strips->stripOf(side).view.figures);
    for (int phase = 0; phase < std::ssize(m_meanLayers); ++phase) {
        if (map.passes[m_meanLayers[phase].stacks.sides[side].passes.front()].stack !=
            map.passes[layer.pass].stack)
            continue;
        const bool isChosen = m_phases->currentIndex() == phase && m_number->value() == layer.number;
        m_phases->setCurrentIndex(phase);
        m_number->setValue(isChosen || !m_meanLayers[phase].stacks.hasEqualDepth() ? -1 : layer.number);
    }
}

void LayersPanel::showChoice()
{
    m_job.cancel();
    if (m_meanLayers.empty())
        return;
    const LayerDifference& mean = m_meanLayers.at(m_phases->currentIndex());
    const bool hasNumbers = mean.stacks.hasEqualDepth();
    {
        const QSignalBlocker quiet(m_number);
        m_number->setMaximum(hasNumbers ? mean.stacks.sides[0].depth - 1 : -1);
    }
    m_number->setVisible(hasNumbers);
    m_hint->setText(hasNumbers && m_strips->isVisibleTo(this)
                        ? tr("inferred from the order of ops · click a layer to see that one")
                        : tr("inferred from the order of ops"));
    if (m_number->value() < 0) {
        showLayer(mean);
        return;
    }
    m_job.start([base = m_comparison.base, other = m_comparison.other, stacks = mean.stacks,
                 number = m_number->value()](Progress&) { return compareLayer(base, other, stacks, number); });
}

void LayersPanel::showLayer(LayerDifference layer)
{
    m_shown = std::move(layer);
    m_title->setText(qt(titleOf(m_shown)));
    m_showMean->setVisible(m_shown.number.has_value());
    m_cautions->setText(asParagraph(qt(cautionsOnLayers(m_shown))));
    m_strips->setChosen(m_shown.stacks.phase(), m_shown.number);
    m_bars->setBars({barOfLayer(m_names[0], m_shown.stretches[0], m_shown.timesOf(0)),
                     barOfLayer(m_names[1], m_shown.stretches[1], m_shown.timesOf(1))});
    m_parts->setLayer(m_comparison, m_shown, m_names);
}

} // namespace npuscope
