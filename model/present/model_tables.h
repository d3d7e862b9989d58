#pragma once

#include "hotspots/host_hotspots.h"
#include "layers/call_tree.h"
#include "present/table.h"

namespace npuscope {

// The tables of the model's tree and of the host.

enum class TreeNames : std::uint8_t { Plain, Indented };

/// A row for each node but the root, depth first.
Table treeTable(const CallTree& tree, TreeNames names);

/// The names from the outermost node to this one.
std::vector<Message> pathOfNode(const CallTree& tree, std::size_t node);
inline constexpr std::string_view treePathSeparator = " > ";
/// Joins the names of `pathOfNode` with `treePathSeparator`.
Cell pathCell(const CallTree& tree, std::size_t node);

/// Which module costs most, then what bounds it.
std::pair<Message, Message> describeModule(const CostliestModule& layer, Vendor vendor);

/// What bounds some ops, and the shares of their time if that differs among them.
Message describeBounds(const Efficiency& efficiency, Vendor vendor);

Table hostHotspotTable(std::span<const HostHotspot> rows);
/// With `steps` above zero, times are for one of that many steps.
Table idleCauseTable(std::span<const IdleCause> causes, std::int64_t steps);

/// A row for each point of the roofline.
Table rooflineTable(const DeviceRef& device, std::span<const AlikeCalls> points);

} // namespace npuscope
