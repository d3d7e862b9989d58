#include "device/op_group.h"

#include "base/statistics.h"

#include <map>

namespace npuscope {
namespace {

/// Sorts by time, then by the start of the longest op: never by key, whose string ids depend on thread timing.
template <class Key, class Bundle>
std::vector<std::pair<Key, Bundle>> largestFirst(const std::map<Key, Bundle>& bundles)
{
    std::vector<std::pair<Key, Bundle>> sorted(bundles.begin(), bundles.end());
    std::ranges::sort(sorted, {}, [](const auto& entry) {
        return std::pair(-entry.second.tally.time, entry.second.longest);
    });
    return sorted;
}

struct CallBundle : OpBundle {
    std::int64_t calls = 0;
    Nanos gaps = 0;
    std::map<std::pair<StringId, Unit>, OpBundle> kernels;
};

std::map<StringId, CallBundle> bundleByCallShape(const OpTable& ops, StringId frameworkOp, Row first, Row last)
{
    std::map<StringId, CallBundle> shapes;
    // The end of the kernels so far of each call. A graph node has no slice: its call is a run of neighbours.
    std::map<SliceRef, Nanos> callEnds;
    std::optional<Row> previous;
    for (Row row = first; row < last; ++row) {
        if (ops.frameworkOp[row] != frameworkOp)
            continue;
        const SliceRef call = ops.frameworkCall[row];
        if (!call && previous != row - 1)
            callEnds.erase(call);
        previous = row;
        CallBundle& shape = shapes[ops.frameworkShapes[row]];
        shape.add(ops, row);
        shape.kernels[{ops.type[row], ops.unit[row]}].add(ops, row);
        const auto [end, isNew] = callEnds.try_emplace(call, ops.range(row).end);
        if (isNew)
            ++shape.calls;
        shape.gaps += std::max<Nanos>(0, ops.start[row] - end->second);
        end->second = std::max(end->second, ops.range(row).end);
    }
    return shapes;
}

} // namespace

std::vector<Row> longestOps(const OpTable& table, std::span<const Row> ops, std::size_t limit)
{
    std::vector<Row> longest(std::min(limit, ops.size()));
    const auto key = [&](Row row) { return std::pair(-table.duration[row], row); };
    std::ranges::partial_sort_copy(ops, longest, {}, key, key);
    return longest;
}

std::vector<ShapeGroup> groupByShape(const OpTable& table, std::span<const Row> ops)
{
    using Key = std::pair<StringId, StringId>;
    std::map<Key, OpBundle> bundles;
    for (const Row row : ops) {
        if (const Key key{table.shapes(row), table.inputs[row].types}; key != Key{})
            bundles[key].add(table, row);
    }
    std::vector<ShapeGroup> groups;
    for (const auto& [key, bundle] : largestFirst(bundles))
        groups.push_back({key.first, key.second, bundle});
    return groups;
}

std::vector<CallGroup> groupByCall(const OpTable& ops, StringId frameworkOp, std::optional<TimeRange> range)
{
    const Row first = range ? ops.firstFrom(range->start) : 0;
    const Row last = range ? ops.firstFrom(range->end) : ops.timedCount();
    const auto shapes = bundleByCallShape(ops, frameworkOp, first, last);
    std::vector<CallGroup> groups;
    for (const auto& [shape, bundle] : largestFirst(shapes)) {
        CallGroup& group = groups.emplace_back(CallGroup{shape, bundle.calls, bundle, bundle.gaps});
        for (const auto& [kernel, calls] : largestFirst(bundle.kernels))
            group.kernels.push_back({kernel.first, kernel.second, calls});
    }
    return groups;
}

Histogram durationHistogram(const OpTable& table, std::span<const Row> ops, int bins)
{
    if (ops.empty())
        return {};
    const auto [shortest, longest] = std::ranges::minmax(ops, {}, [&](Row row) { return table.duration[row]; });
    Histogram histogram{.binWidth = roundStep((table.duration[longest] - table.duration[shortest]) / bins + 1)};
    histogram.from = table.duration[shortest] / histogram.binWidth * histogram.binWidth;
    histogram.counts.resize((table.duration[longest] - histogram.from) / histogram.binWidth + 1);
    for (const Row row : ops)
        ++histogram.counts[(table.duration[row] - histogram.from) / histogram.binWidth];
    return histogram;
}

PipeRatios meanPipeRatios(const OpTable& table, std::span<const Row> ops)
{
    PipeRatios means;
    if (!table.pipes.recorded())
        return means;
    for (const Pipe pipe : allPipes) {
        double weighted = 0;
        double time = 0;
        for (const Row row : ops) {
            if (const std::optional<double> ratio = table.pipes[row][pipe]) {
                weighted += *ratio * static_cast<double>(table.duration[row]);
                time += static_cast<double>(table.duration[row]);
            }
        }
        if (time > 0)
            means.raise(pipe, weighted / time);
    }
    return means;
}

std::optional<Nanos> waitBefore(const OpTable& table, Row op)
{
    if (!table.isTimed(op))
        return std::nullopt;
    for (Row row = op; row-- > 0;) {
        if (table.stream[row] == table.stream[op])
            return std::max<Nanos>(0, table.start[op] - table.range(row).end);
    }
    return std::nullopt;
}

} // namespace npuscope
