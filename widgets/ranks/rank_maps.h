#pragma once

#include "charts/heat_map.h"
#include "cluster/cluster.h"

#include <QCoreApplication>

namespace npuscope {

/// What the heat maps of the Ranks page show. The item of each spot is the index of an open rank, or for waits
/// and links the row of their table.
class RankMaps {
    Q_DECLARE_TR_FUNCTIONS(RankMaps)

public:
    /// Each stage in rows of its own. The longer a rank is busy outside communication beside the others of its
    /// stage, the stronger.
    static HeatMap::Content ofSteps(const ClusterPtr& cluster);
    static HeatMap::Content ofWaits(const ClusterPtr& cluster);
    /// The slower beside the others of its transport that carry about as much, the stronger.
    static HeatMap::Content ofLinks(const ClusterPtr& cluster);
};

} // namespace npuscope
