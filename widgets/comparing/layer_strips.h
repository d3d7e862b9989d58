#pragma once

#include "compare/compare_window.h"
#include "timeline/band_painter.h"

#include <QWidget>

namespace npuscope {

/// Both runs' windows on one scale, coloured by the parts of their layers.
class LayerStrips : public QWidget {
    Q_OBJECT

public:
    struct Side {
        QString name;
        ViewPtr view;
        TimeRange range;
        /// The length that the strip stands for, which differs from that of `range` where the side is scaled.
        Nanos length = 0;
    };

    LayerStrips();

    /// Both views have layers on a timeline.
    void setSides(std::vector<Side> sides);
    /// All other layers become pale. With no number, none does.
    void setChosen(Phase phase, std::optional<int> number);
    BandsInBox stripOf(std::size_t side) const;

signals:
    void layerClicked(std::size_t side, const npuscope::Layer& layer);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    std::size_t sideAt(double y) const { return y * 2 < height() ? 0 : 1; }

    std::vector<Side> m_sides;
    int m_titleWidth = 0;
    Phase m_phase = Phase::Forward;
    std::optional<int> m_number;
};

} // namespace npuscope
