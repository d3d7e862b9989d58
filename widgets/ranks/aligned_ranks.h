#pragma once

#include "ranks/rank_sides.h"
#include "state/focus.h"
#include "state/job.h"
#include "style/controls.h"
#include "timeline/timeline_view.h"

namespace npuscope {

/// Some ranks in one timeline, on aligned clocks. Selecting a collective lights up its partners.
class AlignedRanks : public Card {
    Q_OBJECT

public:
    explicit AlignedRanks(Focus& focus);

    /// `suggested` are indices of ranks, shown unless the user has chosen others in this run.
    void setCluster(ClusterPtr cluster, const std::vector<std::size_t>& suggested);

private:
    void readChosenRanks();
    void showSides(const RankSides& sides);
    void lightUpPartners();

    Focus& m_focus;
    TimelineView* m_timeline = new TimelineView;
    QLineEdit* m_choice = makeField(tr("Ranks, such as 0, 5"), 150);
    ClusterPtr m_cluster;
    RunId m_run = RunId::None;
    std::optional<RankSides> m_shown;
    Job<RankSides> m_job{[this](const RankSides& sides) { showSides(sides); }};
};

} // namespace npuscope
