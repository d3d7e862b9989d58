#pragma once

#include "cluster/cluster.h"
#include "present/palette.h"
#include "present/table.h"

namespace npuscope {

enum class ClusterTable : std::uint8_t { Ranks, Groups, Links, Waits, Collectives };
inline constexpr std::array allClusterTables{ClusterTable::Ranks, ClusterTable::Groups, ClusterTable::Links,
                                             ClusterTable::Waits, ClusterTable::Collectives};
/// The spelling in JSON and on the command line; the catalogue words it under `cluster-table.<key>`.
std::string_view keyOf(ClusterTable table);

/// Times are of a typical step. The rows of groups and collectives are in the order of `Cluster::byGroup` and
/// `Cluster::byKind`.
Table clusterTable(const Cluster& cluster, ClusterTable table);
/// Leaves out the columns that are unknown throughout.
Table shownClusterTable(const Cluster& cluster, ClusterTable table);

/// The typical step, its parts and the peak memory of each rank.
Table devicesTable(std::span<const RankPtr> ranks);

/// "2 of 8 ranks", "16 ranks"
Message describeRankCount(const Run& run, std::size_t open);
/// Says in a sentence how many ranks are open, and which are missing.
Message describeOpenRanks(const Run& run, std::size_t open);

/// A part of a rank's step.
struct StepPiece {
    Message title;
    Colour colour{};
    Nanos time = 0;
    /// The line of a budget that is nearest to it.
    BudgetLine line{};
};
/// Returns the pieces that have any time.
std::vector<StepPiece> piecesOfSplit(const StepSplit& split, Vendor vendor);

} // namespace npuscope
