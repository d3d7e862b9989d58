#pragma once

#include "charts/bar_list.h"
#include "comparing/layer_strips.h"
#include "comparing/parts_tree.h"
#include "state/job.h"
#include "style/controls.h"

#include <QSpinBox>

namespace npuscope {

/// Two runs layer beside layer: their strips, the mean layer or a chosen one on one scale, and its parts.
class LayersPanel : public QWidget {
    Q_OBJECT

public:
    LayersPanel();

    /// `meanLayers` has one entry for each phase. It is empty unless both sides have layers.
    void setComparison(const Comparison& comparison, const std::vector<LayerDifference>& meanLayers,
                       const std::array<ViewPtr, 2>& views, const std::array<QString, 2>& names);
    /// Opens the part in the phase in which it changed most.
    void openPart(LayerPart part);
    /// A hint and links, for the header of whatever holds it.
    QWidget* controls() const { return m_controls; }

signals:
    void kernelsActivated(const std::array<std::optional<npuscope::Row>, 2>& ops);

private:
    void chooseClickedLayer(std::size_t side, const Layer& layer);
    void showChoice();
    void showLayer(LayerDifference layer);

    LayerStrips* m_strips = new LayerStrips;
    QLabel* m_title = makeLabel({}, 13, QFont::DemiBold);
    QTabBar* m_phases = makeSmallTabs({tr("Forward"), tr("Backward")});
    QSpinBox* m_number = new QSpinBox;
    QPushButton* m_showMean = makeSmallButton(tr("Show the mean"), [this] { m_number->setValue(-1); });
    QLabel* m_cautions = new ElidedLabel(12, QFont::Normal, "warm");
    QLabel* m_hint = new ElidedLabel(12, QFont::Normal, "muted");
    QWidget* m_controls;
    BarList* m_bars = new BarList(tr("The layer on both sides"), 30);
    PartsTree* m_parts = new PartsTree;
    Comparison m_comparison;
    std::vector<LayerDifference> m_meanLayers;
    std::array<QString, 2> m_names;
    LayerDifference m_shown;
    Job<LayerDifference> m_job{[this](LayerDifference layer) { showLayer(std::move(layer)); }};
};

} // namespace npuscope
