#include "present/model_tables.h"

#include "base/statistics.h"
#include "base/unicode.h"
#include "present/efficiency_text.h"
#include "present/wording.h"

#include <fmt/format.h>

namespace npuscope {

std::vector<Message> pathOfNode(const CallTree& tree, std::size_t node)
{
    std::vector<Message> path;
    for (; node != 0; node = tree.nodes[node].parent)
        path.push_back(titleOf(tree.nodes[node].name));
    std::ranges::reverse(path);
    return path;
}

Cell pathCell(const CallTree& tree, std::size_t node)
{
    // Most paths hold only names from the capture, and so are plain strings.
    std::vector<std::string_view> names;
    for (std::size_t each = node; each != 0; each = tree.nodes[each].parent) {
        if (tree.nodes[each].name.unplaced != Unplaced::No || tree.nodes[each].name.isInferred)
            return cellOf(joined(treePathSeparator, pathOfNode(tree, node)));
        names.emplace_back(tree.nodes[each].name.text);
    }
    return fmt::format("{}", fmt::join(names.rbegin(), names.rend(), treePathSeparator));
}

Table treeTable(const CallTree& tree, TreeNames names)
{
    const auto nameOf = [&](const TreeNode& node) {
        const std::string indent(names == TreeNames::Indented ? 2 * (node.depth - 1) : 0, ' ');
        if (node.name.unplaced == Unplaced::No && !node.name.isInferred)
            return Cell(indent + node.name.text);
        return cellOf(joined("", {asText(indent), titleOf(node.name)}));
    };
    // A tree of inferred layers has the phases as its nodes.
    const auto hasPhase = [](const TreeNode& node) {
        return node.name.unplaced == Unplaced::No && !node.name.isInferred;
    };
    const Nanos inCollectives = tree.timeOf(Unplaced::Collective);
    Table table = tabulate<TreeNode>(
        std::span(tree.nodes).subspan(1),
        {
            {"name", Quantity::Text, nameOf},
            {"count", Quantity::Count, &TreeNode::count, Message("cli.ops")},
            {"time_ns", Quantity::Time, &TreeNode::time, Message("column.device_time_ns")},
            {"share", Quantity::Share,
             [&](const TreeNode& node) {
                 return node.name.unplaced == Unplaced::Collective
                            ? Cell()
                            : Cell(shareOf(node.time, tree.nodes.front().time - inCollectives));
             }},
            {"self_ns", Quantity::Time, &TreeNode::selfTime},
            {"forward_ns", Quantity::Time,
             [&](const TreeNode& node) {
                 return hasPhase(node) ? Cell(node.time - node.backwardTime) : Cell();
             }},
            {"backward_ns", Quantity::Time,
             [&](const TreeNode& node) { return hasPhase(node) ? Cell(node.backwardTime) : Cell(); }},
            {"host_ns", Quantity::Time,
             [](const TreeNode& node) { return node.hostTime > 0 ? Cell(node.hostTime) : Cell(); }},
            {"path", Quantity::Text,
             [&](const TreeNode& node) { return pathCell(tree, &node - tree.nodes.data()); }},
        });
    TableColumn& share = table.columns[table.columnIndex("share")];
    share.fileTitle = share.title;
    if (inCollectives > 0)
        share.title = columnTitle("compute_share");
    return table;
}

Message describeBounds(const Efficiency& efficiency, Vendor vendor)
{
    std::vector pipes(allPipes.begin(), allPipes.end());
    const auto timeOf = [&](Pipe pipe) { return efficiency.boundTimes[static_cast<std::size_t>(pipe)]; };
    std::ranges::stable_sort(pipes, std::greater(), timeOf);
    std::vector<Message> parts;
    const auto add = [&](Nanos time, std::string_view id, const Message& what) {
        if (time > 0 && time * 10 >= efficiency.time)
            parts.emplace_back(id, asShare(shareOf(time, efficiency.time), 0), what);
    };
    for (const Pipe pipe : pipes) {
        if (timeOf(pipe) > 0)
            add(timeOf(pipe), "bounds.part", nameOfBound(pipe, vendor));
    }
    add(efficiency.judgedTime - std::reduce(efficiency.boundTimes.begin(), efficiency.boundTimes.end()),
        vendor == Vendor::Gpu ? "bounds.none-gpu" : "bounds.none", {});
    if (parts.empty())
        return Message(vendor == Vendor::Gpu ? "bounds.unknown-gpu" : "bounds.unknown");
    add(efficiency.time - efficiency.judgedTime, "bounds.untold", {});
    return Message("bounds.of-time", listOf(parts));
}

std::pair<Message, Message> describeModule(const CostliestModule& layer, Vendor vendor)
{
    const Message largest("layer.largest", elided(layer.largestOp, 60), asDuration(layer.ofLargestOp.time));
    Message rates = summaryOf(layer.ofLargestOp, vendor);
    if (const std::optional<Pipe> busiest = layer.pipesOfLargestOp.busiest();
        busiest && !layer.ofLargestOp.bound()) {
        const Message pipe("layer.busiest", titleOf(*busiest), asShare(*layer.pipesOfLargestOp[*busiest], 0));
        rates = rates.empty() ? pipe : Message("efficiency.next", rates, pipe);
    }
    const Message sentence =
        rates.empty() ? Message("finding.sentence", largest) : Message("finding.with-rates", largest, rates);
    return {Message("layer.costliest", layer.name, asDuration(layer.efficiency.time), asShare(layer.share, 0)),
            joined(" ", {describeBounds(layer.efficiency, vendor), sentence})};
}

Table hostHotspotTable(std::span<const HostHotspot> rows)
{
    Nanos whole = 0;
    for (const HostHotspot& row : rows)
        whole += row.selfTime;
    return tabulate<HostHotspot>(
        rows,
        {
            {"name", Quantity::Text, &HostHotspot::name},
            {"count", Quantity::Count, &HostHotspot::count},
            {"self_ns", Quantity::Time, &HostHotspot::selfTime},
            {"share", Quantity::Share, [&](const HostHotspot& row) { return shareOf(row.selfTime, whole); }},
            {"time_ns", Quantity::Time, &HostHotspot::time},
            {"mean_ns", Quantity::Time, [](const HostHotspot& row) { return row.time / row.count; }},
        });
}

Table idleCauseTable(std::span<const IdleCause> causes, std::int64_t steps)
{
    Nanos whole = 0;
    for (const IdleCause& cause : causes)
        whole += cause.tally.time;
    return tabulate<IdleCause>(
        causes,
        {
            {"name", Quantity::Text,
             [](const IdleCause& cause) {
                 if (!cause.call.empty())
                     return Cell(cause.call);
                 return cellOf(Message(cause.wasLaunched ? "idle.launched" : "idle.no-call"));
             },
             Message("column.host")},
            {"model_line", Quantity::Text,
             [](const IdleCause& cause) { return textOrUnknown(cause.modelLine); }},
            {"budget_line", Quantity::Text,
             [](const IdleCause& cause) { return Message("budget." + std::string(keyOf(cause.line))); },
             Message("column.budget-line")},
            {"idle_ns", Quantity::Time,
             [&](const IdleCause& cause) { return cause.tally.time / std::max<std::int64_t>(steps, 1); },
             Message(steps > 0 ? "column.idle-per-step" : "column.idle_ns")},
            {"share", Quantity::Share,
             [&](const IdleCause& cause) { return shareOf(cause.tally.time, whole); }},
            {"count", Quantity::Count, [](const IdleCause& cause) { return cause.tally.count; },
             Message("column.gaps_ns")},
        });
}

Table rooflineTable(const DeviceRef& device, std::span<const AlikeCalls> points)
{
    std::vector<ColumnOf<AlikeCalls>> columns{
        {"name", Quantity::Text, [&](const AlikeCalls& calls) { return device.text(calls.work->name); }},
        {"shapes", Quantity::Text, [&](const AlikeCalls& calls) { return device.text(calls.work->shapes); }},
        {"count", Quantity::Count, [](const AlikeCalls& calls) { return std::ssize(calls.ops); }},
        {"time_ns", Quantity::Time, [](const AlikeCalls& calls) { return calls.efficiency.time; }},
        {"intensity", Quantity::Number, [](const AlikeCalls& calls) {
             return calls.work->bytes > 0 ? Cell(calls.work->flops / calls.work->bytes) : Cell();
         }}};
    addEfficiencyColumns(columns, device->vendor);
    return tabulate<AlikeCalls>(points, columns);
}

} // namespace npuscope
