#include "present/model_tables.h"

#include "base/statistics.h"
#include "base/unicode.h"
#include "present/catalogue.h"
#include "present/efficiency_text.h"

#include <fmt/format.h>

namespace npuscope {

std::string titleOf(const PlaceName& name)
{
    return name.unplaced == Unplaced::No ? name.text
                                         : translate("unplaced." + std::string(keyOf(name.unplaced)));
}

std::vector<std::string> pathOfNode(const CallTree& tree, std::size_t node)
{
    std::vector<std::string> path;
    for (; node != 0; node = tree.nodes[node].parent)
        path.push_back(titleOf(tree.nodes[node].name));
    std::ranges::reverse(path);
    return path;
}

Table treeTable(const CallTree& tree, TreeNames names)
{
    const auto nameOf = [&](const TreeNode& node) {
        return std::string(names == TreeNames::Indented ? 2 * (node.depth - 1) : 0, ' ') + titleOf(node.name);
    };
    const Nanos inCollectives = tree.timeOf(Unplaced::Collective);
    return tabulate<TreeNode>(
        std::span(tree.nodes).subspan(1),
        {
            {"name", Quantity::Text, nameOf},
            {"count", Quantity::Count, [](const TreeNode& node) { return node.count; }, translate("cli.ops")},
            {"time_ns", Quantity::Time, [](const TreeNode& node) { return node.time; },
             translate("column.device_time_ns")},
            {"share", Quantity::Share,
             [&](const TreeNode& node) {
                 return node.name.unplaced == Unplaced::Collective
                            ? Cell()
                            : Cell(shareOf(node.time, tree.nodes.front().time - inCollectives));
             },
             translate(inCollectives > 0 ? "column.compute_share" : "column.share")},
            {"self_ns", Quantity::Time, [](const TreeNode& node) { return node.selfTime; }},
            {"forward_ns", Quantity::Time,
             [](const TreeNode& node) {
                 return node.name.unplaced == Unplaced::No ? Cell(node.time - node.backwardTime) : Cell();
             }},
            {"backward_ns", Quantity::Time,
             [](const TreeNode& node) {
                 return node.name.unplaced == Unplaced::No ? Cell(node.backwardTime) : Cell();
             }},
            {"host_ns", Quantity::Time,
             [](const TreeNode& node) { return node.hostTime > 0 ? Cell(node.hostTime) : Cell(); }},
            {"path", Quantity::Text,
             [&](const TreeNode& node) {
                 return fmt::format("{}",
                                    fmt::join(pathOfNode(tree, &node - tree.nodes.data()), treePathSeparator));
             }},
        });
}

std::string describeBounds(const Efficiency& efficiency, Vendor vendor)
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
        return translate(vendor == Vendor::Gpu ? "bounds.unknown-gpu" : "bounds.unknown");
    add(efficiency.time - efficiency.judgedTime, "bounds.untold", {});
    return translate("bounds.of-time", listOf(parts));
}

std::pair<std::string, std::string> describeLayer(const CostliestLayer& layer, Vendor vendor)
{
    const Message largest("layer.largest", elided(layer.largestOp, 60), asDuration(layer.ofLargestOp.time));
    Message rates = summaryOf(layer.ofLargestOp, vendor);
    if (const std::optional<Pipe> busiest = layer.pipesOfLargestOp.busiest();
        busiest && !layer.ofLargestOp.bound()) {
        const Message pipe("layer.busiest", Message("pipe." + std::string(keyOf(*busiest))),
                           asShare(*layer.pipesOfLargestOp[*busiest], 0));
        rates = rates.empty() ? pipe : Message("efficiency.next", rates, pipe);
    }
    return {
        translate("layer.costliest", layer.name, asDuration(layer.efficiency.time), asShare(layer.share, 0)),
        describeBounds(layer.efficiency, vendor) + " " +
            (rates.empty() ? translate("finding.sentence", largest)
                           : translate("finding.with-rates", largest, rates))};
}

Table hostHotspotTable(std::span<const HostHotspot> rows)
{
    Nanos whole = 0;
    for (const HostHotspot& row : rows)
        whole += row.selfTime;
    return tabulate<HostHotspot>(
        rows,
        {
            {"name", Quantity::Text, [](const HostHotspot& row) { return row.name; }},
            {"count", Quantity::Count, [](const HostHotspot& row) { return row.count; }},
            {"self_ns", Quantity::Time, [](const HostHotspot& row) { return row.selfTime; }},
            {"share", Quantity::Share, [&](const HostHotspot& row) { return shareOf(row.selfTime, whole); }},
            {"time_ns", Quantity::Time, [](const HostHotspot& row) { return row.time; }},
            {"mean_ns", Quantity::Time, [](const HostHotspot& row) { return Nanos{row.time / row.count}; }},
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
                 return cause.call.empty() ? translate(cause.wasLaunched ? "idle.launched" : "idle.no-call")
                                           : cause.call;
             },
             translate("column.host")},
            {"model_line", Quantity::Text,
             [](const IdleCause& cause) { return cause.modelLine.empty() ? Cell() : Cell(cause.modelLine); }},
            {"budget_line", Quantity::Text,
             [](const IdleCause& cause) { return translate("budget." + std::string(keyOf(cause.line))); },
             translate("column.budget-line")},
            {"idle_ns", Quantity::Time,
             [&](const IdleCause& cause) { return Nanos{cause.tally.time / std::max<std::int64_t>(steps, 1)}; },
             translate(steps > 0 ? "column.idle-per-step" : "column.idle_ns")},
            {"share", Quantity::Share,
             [&](const IdleCause& cause) { return shareOf(cause.tally.time, whole); }},
            {"count", Quantity::Count, [](const IdleCause& cause) { return cause.tally.count; },
             translate("column.gaps_ns")},
        });
}

Table rooflineTable(const DeviceRef& device, std::span<const AlikeCalls> points)
{
    std::vector<ColumnOf<AlikeCalls>> columns{
        {"name", Quantity::Text,
         [&](const AlikeCalls& calls) { return std::string(device.text(calls.work->name)); }},
        {"shapes", Quantity::Text,
         [&](const AlikeCalls& calls) { return std::string(device.text(calls.work->shapes)); }},
        {"count", Quantity::Count, [](const AlikeCalls& calls) { return std::int64_t{std::ssize(calls.ops)}; }},
        {"time_ns", Quantity::Time, [](const AlikeCalls& calls) { return calls.efficiency.time; }},
        {"intensity", Quantity::Number, [](const AlikeCalls& calls) {
             return calls.work->bytes > 0 ? Cell(calls.work->flops / calls.work->bytes) : Cell();
         }}};
    addEfficiencyColumns(columns, device->vendor);
    return tabulate<AlikeCalls>(points, columns);
}

} // namespace npuscope
