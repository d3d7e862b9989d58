#pragma once

#include "cluster/cluster.h"
#include "state/run_access.h"
#include "timeline/timeline_scene.h"

#include <QCoreApplication>

namespace npuscope {

/// Some ranks of a job as the sides of one timeline.
class RankSides {
    Q_DECLARE_TR_FUNCTIONS(RankSides)
public:
    /// `first`, if there is one, and then the ranks whose numbers the user typed.
    RankSides(ClusterPtr cluster, const QString& numbers, std::optional<std::size_t> first = {});

    /// Why the numbers cannot be taken; empty if they can.
    const QString& refusal() const { return m_refusal; }
    bool empty() const { return m_indices.empty(); }
    /// Call it off the UI thread.
    void readViews(const RunAccess& access, const Run& run, Progress& progress);
    const std::vector<ViewPtr>& views() const { return m_views; }

    /// `origin` is on the clock of the first.
    std::vector<TimelineSide> sides(Nanos origin) const;
    QString describeAlignment() const;
    /// For each side, the counterpart of a collective. Empty for any other event, and where none is known.
    std::vector<HighlightPtr> partnersOfEvent(SideEvent event) const;

private:
    /// The offset of that side's clock from the clock of the first side.
    std::optional<ClockOffset> clockOf(std::size_t side) const;

    ClusterPtr m_cluster;
    std::vector<std::size_t> m_indices;
    std::vector<ViewPtr> m_views;
    QString m_refusal;
};

} // namespace npuscope
