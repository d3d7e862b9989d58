#pragma once

#include "cluster/cluster.h"
#include "device/op_group.h"
#include "hotspots/host_hotspots.h"
#include "hotspots/hotspots.h"
#include "hotspots/placement.h"
#include "present/table.h"
#include "store/marks.h"
#include "timeline/highlight.h"
#include "timeline/range_statistics.h"

namespace npuscope {

// The tables of one device.

Table hotspotTable(const Hotspots& hotspots);

/// Time and count for each unit that ran an op.
Table placementTable(const Placement& placement);

/// One row for each type of `placementTable`, with its units in words.
Table placementOverview(const Placement& placement);
Table markTable(const DeviceView& view, const std::vector<TimeMark>& marks);
Table idleGapTable(const DeviceView& view, const std::vector<IdleGap>& gaps);

/// A table whose rows each lead to an op.
struct OpListing {
    Table table;
    std::vector<Row> ops;
};

/// Lists the `limit` longest of `ops`.
OpListing listCalls(const DeviceFigures& figures, std::span<const Row> ops, std::size_t limit);

/// Each row leads to its longest op.
OpListing listShapes(const DeviceRef& device, std::span<const ShapeGroup> groups);

/// For each group, a row for its calls as a whole, then a row for each kernel type.
OpListing listKernels(const DeviceRef& device, std::span<const CallGroup> groups);

/// The longest run comes first.
Table coreTable(const DeviceRef& device, std::span<const CoreRun> runs);

Table averagesTable(std::span<const TypeTally> averages);

Table rangeTable(const RangeStatistics& statistics);

Table collectivesTable(const DeviceRef& device, const CollectiveTimes& times);

/// A row for each of `hits`.
Table hitTable(const DeviceView& view, std::span<const Highlight::Hit> hits);

} // namespace npuscope
