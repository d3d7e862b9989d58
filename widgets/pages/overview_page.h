#pragma once

#include "device/hotspots.h"
#include "findings/finding.h"
#include "pages/page.h"
#include "state/view_job.h"

namespace npuscope {

class Chart;
class FindingsCard;
class MonitorCard;
class PartsBar;
class TableView;

/// The first screen: how long a step takes and where that time goes.
class OverviewPage : public Page {
    Q_OBJECT

public:
    explicit OverviewPage(Focus& focus);

protected:
    void rebuild() override;
    void followRange() override;

private:
    void fillTiles(const DeviceView& view);
    void fillNotes();
    /// Without a profile, only the cards that logs and monitors can fill.
    void chooseCards();
    void showHotspots(Hotspots hotspots);

    TileRow* m_tiles;
    PartsBar* m_parts;
    TableView* m_top;
    QLabel* m_notes;
    Chart* m_steps;
    Chart* m_utilization;
    Card* m_partsCard;
    Card* m_topCard;
    Card* m_notesCard;
    Card* m_stepsCard;
    Card* m_utilizationCard;
    MonitorCard* m_monitors;
    FindingsCard* m_findings;
    ViewJob<Diagnosis> m_diagnosisJob;
    Hotspots m_hotspots;
    ViewJob<Hotspots> m_job{focus(), [this](Hotspots hotspots) { showHotspots(std::move(hotspots)); }};
};

} // namespace npuscope
