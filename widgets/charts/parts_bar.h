#pragma once

#include "charts/bar_list.h"
#include "charts/legend.h"
#include "device/device_figures.h"
#include "style/controls.h"

namespace npuscope {

/// A coloured share of some time.
struct Portion {
    QString title;
    QColor colour;
    Nanos time = 0;
    /// Follows the time in the legend.
    QString remark;
};

std::vector<Portion> portionsOf(const PerUnit<Tally>& units);
/// Lays the portions side by side from zero, each with a tool tip.
std::vector<BarList::Piece> piecesOf(const std::vector<Portion>& portions);

/// One bar of portions, with their times under it.
class PartsBar : public QWidget {
    Q_OBJECT

public:
    PartsBar(const QString& name, int height);

    void setPortions(const std::vector<Portion>& portions);

private:
    BarList* m_bar;
    Legend* m_legend = new Legend;
};

} // namespace npuscope
