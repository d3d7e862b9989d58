#pragma once

#include "hotspots/placement.h"
#include "pages/page.h"
#include "state/focus.h"

class QTabBar;

namespace npuscope {

class Chart;
class PartsBar;
class TableView;

/// Which unit ran what: AI Core against AI CPU, by op type and over the steps.
class PlacementPage : public Page {
    Q_OBJECT

public:
    explicit PlacementPage(Focus& focus);

protected:
    void rebuild() override;
    void followRun() override {}

private:
    void showPlacement(Placement placement);
    void drawSteps();

    PartsBar* m_units;
    TableView* m_table;
    Chart* m_chart;
    QTabBar* m_measure;
    Card* m_unitsCard;
    Card* m_tableCard;
    Card* m_chartCard;
    Placement m_placement;
    ViewJob<Placement> m_job{focus(), [this](Placement placement) { showPlacement(std::move(placement)); }};
};

} // namespace npuscope
